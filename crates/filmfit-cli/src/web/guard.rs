//! Who may use the page: whoever has its address, from the page itself.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::sync::Arc;
use subtle::ConstantTimeEq;

/// The page and its reports may load nothing from elsewhere, and no other site may frame them.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
    connect-src 'self'; frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; form-action 'none'";

pub struct Guard {
    port: u16,
    pub token: String,
}

impl Guard {
    pub fn new(port: u16, token: String) -> Self {
        Self { port, token }
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// A foreign Host is a site that has pointed its own name at this machine.
    fn admits(&self, request: &Request) -> bool {
        let named = |name| request.headers().get(name).map(HeaderValue::as_bytes);
        let is_ours = |host: &[u8]| {
            ["127.0.0.1", "localhost"]
                .iter()
                .any(|name| host == format!("{name}:{}", self.port).as_bytes())
        };
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        named(header::HOST).is_some_and(is_ours)
            && named(header::ORIGIN)
                .is_none_or(|origin| origin.strip_prefix(b"http://") == named(header::HOST))
            && token.as_bytes().ct_eq(self.token.as_bytes()).into()
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if !guard.admits(&request) {
        return (
            StatusCode::FORBIDDEN,
            "Open the address that `filmfit serve` printed.",
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
