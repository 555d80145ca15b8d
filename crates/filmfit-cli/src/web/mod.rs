//! The local page: a server on loopback that computes only through the library.

mod guard;
mod jobs;
mod launch;
mod routes;
mod session;
mod upload;
mod views;
mod wording;

use crate::terminal::Terminal;
use filmfit::{Error, Result};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

/// Serves the page until the process is ended. Its address is the first line on standard output.
pub fn serve(port: u16, open: bool, terminal: &Terminal) -> Result<()> {
    let fault =
        |error: &dyn std::fmt::Display| Error::System(format!("cannot serve the page: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = listener.map_err(|error| {
        session::refusal(&format!(
            "cannot listen on port {port}: {error}; --port 0 picks a free one"
        ))
    })?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| fault(&error))?;
    let guard = guard::Guard::new(
        listener.local_addr().map_err(|error| fault(&error))?.port(),
        format!("{:032x}", u128::from_le_bytes(secret)),
    );
    let address = guard.address();
    terminal.write(|out| writeln!(out, "{address}"))?;
    terminal.note("Keep this window open while you use the page. Ctrl-C ends it.");
    let launcher = open.then(|| launch::open_browser(&address)).transpose();
    let launcher = launcher.unwrap_or_else(|error| {
        terminal.note(&format!("Open that address in a browser ({error})."));
        None
    });
    let jobs = rayon::ThreadPoolBuilder::new()
        .num_threads(rayon::current_num_threads())
        .build()
        .map_err(|error| fault(&error))?;
    let router = routes::router(Arc::new(session::Session::new(jobs)), Arc::new(guard));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(4)
        .build();
    let run = async {
        if let Some(file) = launcher {
            tokio::spawn(launch::delete_when_read(file));
        }
        listener.set_nonblocking(true)?;
        let listener = axum::serve::ListenerExt::tap_io(
            tokio::net::TcpListener::from_std(listener)?,
            |stream| _ = stream.set_nodelay(true),
        );
        tokio::select! {
            served = axum::serve(listener, router).into_future() => served,
            interrupted = tokio::signal::ctrl_c() => interrupted,
        }
    };
    runtime
        .and_then(|runtime| (runtime.block_on(run), runtime.shutdown_background()).0)
        .map_err(|error| fault(&error))
}
