//! The page's files and calls. No request names a path on this machine.

use super::guard::{self, Guard};
use super::jobs::{self, Order};
use super::session::{Loaded, Session, refusal};
use super::upload::Upload;
use super::views;
use super::wording::failure;
use axum::body::{Body, Bytes};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use filmfit::spec::Task;
use filmfit::{Error, Goal, Model, ReadOptions, Result, Spec, Table, examples, limits};
use serde::Deserialize;
use serde_json::{Value, json};
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

type Shared = State<Arc<Session>>;

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../page/", $name)))),*] };
}
const ASSETS: [(&str, &str); 10] = assets!(
    "style.css",
    "app.js",
    "api.js",
    "circumstances.js",
    "dom.js",
    "goals.js",
    "profiler.js",
    "rows.js",
    "store.js",
    "table.js"
);

pub fn router(session: Arc<Session>, guard: Arc<Guard>) -> Router {
    let root = format!("/{}", guard.token);
    let home = format!("{root}/");
    let calls = Router::new()
        .route("/{asset}", get(asset))
        .route(
            "/api/state",
            get(async |State(session): Shared| Json(views::state(&session.work()))),
        )
        .route(
            "/api/job",
            get(async |State(session): Shared| Json(views::job(&session.work()))).post(start),
        )
        .route("/api/cancel", post(cancel))
        .route("/api/file", post(upload))
        .route("/api/example", post(example))
        .route("/api/read", post(reread))
        .route("/api/profile", post(profile))
        .route("/result/{result}/{file}", get(download));
    let page = Router::new()
        .route(&home, get(Html(include_str!("../../page/index.html"))))
        .route(&root, get(Redirect::to(&home)));
    page.nest(&root, calls.with_state(session))
        .layer(middleware::from_fn_with_state(guard, guard::check))
}

/// Runs `work` off the server's thread. A fault in the user's input is an answer like any other,
/// `{"error": …}`.
async fn answer<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(result)) => result.into_response(),
        Ok(Err(error)) => Json(failure(&error)).into_response(),
        Err(_) => (
            StatusCode::INTERNAL_SERVER_ERROR,
            Json(json!({ "error": "filmfit met a fault of its own" })),
        )
            .into_response(),
    }
}

async fn asset(Path(name): Path<String>) -> Response {
    let kind = if name.ends_with(".css") {
        "text/css; charset=utf-8"
    } else {
        "text/javascript; charset=utf-8"
    };
    let found = ASSETS.iter().find(|(known, _)| *known == name);
    found.map_or(StatusCode::NOT_FOUND.into_response(), |(_, text)| {
        ([(header::CONTENT_TYPE, kind)], *text).into_response()
    })
}

async fn start(State(session): Shared, Json(order): Json<Order>) -> Response {
    answer(|| order.start(session).map(|()| Json(json!({})))).await
}

async fn cancel(State(session): Shared) -> Response {
    session
        .work()
        .job
        .iter()
        .for_each(|job| job.stop.store(true, Relaxed));
    Json(json!({})).into_response()
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

/// A table that cannot be read leaves the earlier one in place.
fn read(session: &Session, options: ReadOptions) -> Result<Json<Value>> {
    let (name, bytes) = session
        .work()
        .file
        .clone()
        .ok_or_else(|| refusal("open a table first"))?;
    let table = Table::from_bytes(&name, &bytes, &options)?;
    let view = views::table(&table, &options)?;
    session.change().table = Some(Arc::new(Loaded {
        table,
        options,
        view,
    }));
    Ok(Json(json!({})))
}

async fn upload(
    State(session): Shared,
    Query(Named { name }): Query<Named>,
    body: Body,
) -> Response {
    let name: String = name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .chars()
        .take(200)
        .collect();
    let received = match Upload::receive(body).await {
        Ok(received) => received,
        Err(error) => return not_received(&name, &error),
    };
    // One file at a time is read, which bounds the memory.
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _turn = TURN.lock().await;
    answer(move || {
        let bytes = received
            .into_bytes()
            .map_err(|error| Error::System(format!("cannot read {name}: {error}")))?;
        if name.to_lowercase().ends_with(".json") {
            let model = Model::from_json(&name, &bytes)?;
            return jobs::adopt(&session, model, format!("# opened from {name}"))
                .map(|()| Json(json!({ "opened": "model" })));
        }
        session.change().file = Some((name, bytes));
        read(&session, ReadOptions::default())
    })
    .await
}

fn not_received(name: &str, error: &io::Error) -> Response {
    let answer = |status, words: String| (status, Json(json!({ "error": words }))).into_response();
    if error.kind() == io::ErrorKind::FileTooLarge {
        let megabytes = limits::FILE_BYTES / 1_000_000;
        let words = format!("{name} is larger than the limit of {megabytes} MB");
        return answer(StatusCode::PAYLOAD_TOO_LARGE, words);
    }
    let words = format!("{name} did not arrive whole ({error}); open it again");
    answer(StatusCode::BAD_REQUEST, words)
}

/// Answers with the example's columns.
async fn example(State(session): Shared, Query(Named { name }): Query<Named>) -> Response {
    answer(move || {
        let example = examples::ALL
            .into_iter()
            .find(|example| example.file == name)
            .ok_or_else(|| refusal("there is no such example"))?;
        session.change().file = Some((name, Bytes::from_static(example.csv.as_bytes())));
        _ = read(&session, ReadOptions::default())?;
        let table = example.table();
        let spelled = |name: &&str| Ok(table.column(name)?.name.clone());
        let factors: Result<Vec<_>> = example.factors.iter().map(spelled).collect();
        let responses: Result<Vec<_>> = example.responses.iter().map(spelled).collect();
        Ok(Json(
            json!({ "factors": factors?, "responses": responses? }),
        ))
    })
    .await
}

async fn reread(State(session): Shared, Json(request): Json<Value>) -> Response {
    answer(move || read(&session, Spec::from_json(Task::Inspect, &request)?.reading)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Probe {
    model: u64,
    recipe: Vec<f64>,
    goals: Vec<String>,
}

async fn profile(State(session): Shared, Json(probe): Json<Probe>) -> Response {
    answer(move || {
        let goals: Result<Vec<Goal>> = probe.goals.iter().map(|goal| goal.parse()).collect();
        let model = &session.model(probe.model)?.model;
        model
            .profile(&probe.recipe, &goals?, filmfit::DEFAULT_LEVEL)
            .map(Json)
    })
    .await
}

async fn download(
    State(session): Shared,
    Path((result, file)): Path<(String, String)>,
) -> Response {
    let outcome = session
        .work()
        .results
        .get(result.as_str())
        .cloned()
        .unwrap_or_default();
    let attachment = |bytes: Bytes| {
        (
            [
                (header::CONTENT_TYPE, "application/octet-stream"),
                (header::CONTENT_DISPOSITION, "attachment"),
            ],
            bytes,
        )
    };
    match (file.as_str(), outcome.report) {
        ("report.html", Some(report)) => Html(report.html.clone()).into_response(),
        ("figures.zip", Some(report)) => {
            let dialect = session
                .table()
                .map(|loaded| loaded.table.dialect_for_results())
                .unwrap_or_default();
            answer(move || {
                jobs::zipped_figures(&report, &dialect).map(|bytes| attachment(bytes.into()))
            })
            .await
        }
        _ => outcome
            .files
            .into_iter()
            .find(|(name, _)| *name == file)
            .map_or(StatusCode::NOT_FOUND.into_response(), |(_, bytes)| {
                attachment(bytes).into_response()
            }),
    }
}
