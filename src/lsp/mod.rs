//! The language server. Each feature is a small module that goes from a cursor to an answer.

mod actions;
mod background;
mod capabilities;
mod completion;
mod context;
mod diagnostics;
mod draft;
mod fetch;
mod fixes;
mod hover;
mod links;
mod markup;
mod memory;
mod navigation;
mod progress;
mod quotes;
mod rename;
mod server;
mod session;
mod settings;
mod watcher;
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

use crate::workspace::Engine;
use server::{Server, Shared};

/// tower-lsp stops reading messages while this many are being handled.
const CONCURRENCY: usize = 256;
/// How long answers that are on their way get after `exit`.
const GRACE: Duration = Duration::from_millis(200);

/// Serves one client on standard input and output. Returns whether it asked for a shutdown before it left.
pub fn serve(engine: Engine) -> Result<bool> {
    memory::keep_little();
    // The work that is spread over cores leaves one of them for typing.
    let spare_cores = std::thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
    rayon::ThreadPoolBuilder::new().num_threads(spare_cores.max(1)).build_global()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let was_shut_down = runtime.block_on(async {
        let (service, socket) = LspService::build(|client| Server(Arc::new(Shared::new(client, engine))))
            .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
            .custom_method(works::METHOD, Server::works)
            .finish();
        let (shared, exit) = (Arc::clone(&service.inner().0), Arc::new(Notify::new()));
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
        shared.is_shut_down.load(Ordering::Relaxed)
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
            (false, _) => request,
        };
        self.service.call(request)
    }
}
