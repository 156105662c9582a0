//! The child's side.

use std::{
    io::{self, Write},
    process,
    sync::mpsc,
    thread,
};

use super::{
    confine::confine,
    wire::{self, Reply, Request},
};
use crate::{Options, RenderError, picture::Ocr};

/// Confines this process and answers its pool on standard input and output, until the pool goes.
///
/// Call it before any thread is started: the ban on files covers only threads that come later.
pub fn serve() -> ! {
    process::exit(i32::from(answer_requests().is_err()))
}

fn answer_requests() -> io::Result<()> {
    let (options, _): (Options, _) = wire::receive(&mut io::stdin())?;
    let confinement = confine(&options);
    io::stdout().write_all(wire::GREETING)?;
    reply(&Reply::Ready(confinement), &[])?;

    let (sender, requests) = mpsc::channel();
    // Listening on another thread notices that the pool has gone even while a file stalls this one.
    thread::spawn(move || {
        while wire::receive::<Request>(&mut io::stdin())
            .is_ok_and(|request| sender.send(request).is_ok())
        {}
        process::exit(0);
    });
    for (request, original) in requests {
        let bytes = match request {
            Request::Read => {
                let ocr = Ocr::new(options.ocr, || drop(reply(&Reply::Recognising, &[])));
                reply(&Reply::Message(crate::read_with(&original, &ocr)), &[])?;
                continue;
            }
            Request::Render { sha256, page } => crate::render(&original, &sha256, page),
            Request::Attachment { sha256 } => {
                crate::attachment(&original, &sha256).ok_or(RenderError::NoSuchPage)
            }
        };
        match bytes {
            Ok(bytes) => reply(&Reply::Bytes, &bytes)?,
            Err(error) => reply(&Reply::Refused(error), &[])?,
        }
    }
    Ok(())
}

fn reply(reply: &Reply, payload: &[u8]) -> io::Result<()> {
    wire::send(&mut io::stdout().lock(), reply, payload)
}
