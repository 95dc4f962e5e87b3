//! The language server. It only converts: between the protocol and `ide`, which has the features.

mod abilities;
mod actions;
mod capabilities;
mod citations;
mod cite;
mod convert;
mod diagnostics;
mod draft;
mod fetch;
mod find;
mod libraries;
mod mark;
mod memory;
mod progress;
mod quotes;
mod reviews;
mod server;
mod session;
mod settings;
mod state;
mod watcher;
mod weights;
mod works;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::{Context, Poll};
use std::time::Duration;

use anyhow::Result;
use tokio::sync::Notify;
use tower_lsp::LspService;
use tower_lsp::jsonrpc::Request;
use tower_service::Service;

use crate::engine::Engine;
use server::Server;
use state::State;

/// tower-lsp stops reading messages while this many are being handled.
const CONCURRENCY: usize = 256;
/// How long answers that are on their way get after `exit`.
const GRACE: Duration = Duration::from_millis(200);

/// Serves one client on standard input and output. Returns whether it asked for a shutdown before it left.
pub fn serve(engine: Arc<Engine>) -> Result<bool> {
    memory::keep_little();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let was_shut_down = runtime.block_on(async {
        let (service, socket) = LspService::build(|client| Server(Arc::new(State::new(client, engine))))
            .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
            .custom_method(works::METHOD, Server::works)
            .custom_method(citations::METHOD, Server::citations)
            .custom_method(quotes::METHOD, Server::quotes)
            .custom_method(find::SEARCH, Server::search)
            .custom_method(find::RELATED, Server::related)
            .finish();
        let (state, exit) = (Arc::clone(&service.inner().0), Arc::new(Notify::new()));
        let transport =
            tower_lsp::Server::new(tokio::io::stdin(), tokio::io::stdout(), socket).concurrency_level(CONCURRENCY);
        let exited = async {
            exit.notified().await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            () = transport.serve(Lifecycle { service, exit: Arc::clone(&exit) }) => {}
            () = exited => {}
        }
        state.is_shut_down.load(Ordering::Relaxed)
    });
    // The thread that reads standard input would otherwise be waited for.
    runtime.shutdown_background();
    Ok(was_shut_down)
}

/// Tells of `exit`, which tower-lsp notices only when the next message comes.
struct Lifecycle {
    service: LspService<Server>,
    exit: Arc<Notify>,
}

impl Service<Request> for Lifecycle {
    type Response = <LspService<Server> as Service<Request>>::Response;
    type Error = <LspService<Server> as Service<Request>>::Error;
    type Future = <LspService<Server> as Service<Request>>::Future;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.service.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        if request.method() == "exit" {
            self.exit.notify_one();
        }
        // Clients write "no parameters" as null or as {} too, and tower-lsp refuses both.
        let request = match (matches!(request.method(), "shutdown" | "exit"), request.id().cloned()) {
            (true, Some(id)) => Request::build(request.method().to_owned()).id(id).finish(),
            (true, None) => Request::build(request.method().to_owned()).finish(),
            // tower-lsp leaves a request with this prefix unanswered, and its client waiting.
            (false, Some(id)) if request.method().starts_with("$/") => Request::build("unknown").id(id).finish(),
            (false, _) => request,
        };
        self.service.call(request)
    }
}
