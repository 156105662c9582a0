//! The serving loop. No client can keep another out by holding connections, or keep the server from
//! stopping.

mod paced;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, pin::pin, time::Duration};

use axum::{Router, extract::Request, serve::Listener};
use futures_util::future::try_join_all;
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::watch,
    task::{AbortHandle, Id, JoinHandle, JoinSet},
    time::{Instant, timeout},
};
use tokio_util::sync::CancellationToken;

use self::paced::Paced;

const MOST_CONNECTIONS: u64 = 4096;

pub(crate) struct Limits {
    connections: usize,
    /// For the head of the next request, and for each piece of a body.
    patience: Duration,
    /// For the requests in hand, once the server is told to stop.
    time_to_finish: Duration,
}

impl Limits {
    /// Half of the files that the process may open are left for the store and the parsers.
    pub(crate) fn of_this_process(time_to_finish: Duration) -> std::io::Result<Self> {
        let files = rlimit::increase_nofile_limit(2 * MOST_CONNECTIONS)?;
        Ok(Self {
            connections: (files / 2).min(MOST_CONNECTIONS) as usize,
            // Longer than the minute for which proxies commonly keep an idle connection.
            patience: Duration::from_secs(75),
            time_to_finish,
        })
    }
}

struct Connection {
    task: AbortHandle,
    /// When it was accepted, or when its latest request came.
    active_at: watch::Receiver<Instant>,
}

pub(crate) async fn serve(
    mut listener: TcpListener,
    router: Router,
    limits: Limits,
    stop: &CancellationToken,
) {
    let (mut tasks, mut open) = (JoinSet::new(), HashMap::<Id, Connection>::new());
    loop {
        tokio::select! {
            biased;
            () = stop.cancelled() => break,
            Some(ended) = tasks.join_next_with_id() => {
                open.remove(&ended.map_or_else(|error| error.id(), |(task, ())| task));
            }
            // One that is being closed still holds its file.
            (stream, _) = Listener::accept(&mut listener), if open.len() <= limits.connections => {
                if open.len() == limits.connections {
                    let stalest = open.values().min_by_key(|it| *it.active_at.borrow());
                    stalest.inspect(|it| it.task.abort());
                }
                let (activity, active_at) = watch::channel(Instant::now());
                let talk = converse(stream, router.clone(), limits.patience, activity, stop.clone());
                let task = tasks.spawn(talk);
                open.insert(task.id(), Connection { task, active_at });
            }
        }
    }
    drop(listener);
    let finished = async { while tasks.join_next().await.is_some() {} };
    if timeout(limits.time_to_finish, finished).await.is_err() {
        tracing::warn!("requests that are cut off in order to stop: {}", tasks.len());
    }
}

async fn converse(
    stream: TcpStream,
    router: Router,
    patience: Duration,
    activity: watch::Sender<Instant>,
    stop: CancellationToken,
) {
    let (router, requests) = (TowerToHyperService::new(router), activity.subscribe());
    let service = service_fn(|request: Request<Incoming>| {
        activity.send_replace(Instant::now());
        router.call(request.map(|body| Paced::new(body, patience)))
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    let is_open = stop.run_until_cancelled(connection.as_mut()).await.is_none();
    // Asked to close, hyper would still wait for the rest of a first request's head.
    if is_open && requests.has_changed().unwrap_or_default() {
        connection.as_mut().graceful_shutdown();
        drop(connection.await);
    }
}

/// Waits for the tasks that run beside the server. Each can be cut short without loss.
pub(crate) async fn wind_down(tasks: Vec<JoinHandle<()>>, time: Duration) -> std::io::Result<()> {
    let handles: Vec<_> = tasks.iter().map(JoinHandle::abort_handle).collect();
    match timeout(time, try_join_all(tasks)).await {
        Ok(ended) => drop(ended?),
        Err(_) => {
            tracing::warn!(
                "a chore is cut short in order to stop, and is taken up at the next start"
            );
            handles.iter().for_each(AbortHandle::abort);
        }
    }
    Ok(())
}
