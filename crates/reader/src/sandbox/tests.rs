//! The test program is its own child: started with `CHILD`, a test serves in place of testing.

use std::{env, fs, io::Write, net::TcpListener, process, thread};

use image::ImageFormat;

use super::*;
use crate::tests::{OLD, assert_gap, build::*, shown};

const CHILD: &str = "--skip=child";

/// A pool whose children run `child` where the calling test calls this.
fn pool(ocr: bool, child: fn() -> !) -> Pool {
    if env::args().any(|argument| argument == CHILD) {
        child();
    }
    let test = thread::current().name().unwrap().to_owned();
    Pool::new(
        env::current_exe().unwrap(),
        [&test, "--exact", "--include-ignored", CHILD],
        1,
        Options { ocr },
    )
}

/// Greets its pool, and then dies of one file, stalls on another, and reads any other.
fn fragile() -> ! {
    let (options, _) = wire::receive(&mut io::stdin()).unwrap();
    io::stdout().write_all(wire::GREETING).unwrap();
    let mut reply = Reply::Ready(Confinement::default());
    for answered in 0.. {
        wire::send(&mut io::stdout(), &reply, &[]).unwrap();
        reply = match &wire::receive::<Request>(&mut io::stdin()).unwrap().1[..] {
            b"kill" => process::exit(1),
            b"stall" => stall(),
            b"stall if first" if answered == 0 => stall(),
            file => Reply::Message(crate::read(file, &options)),
        };
    }
    stall()
}

fn stall() -> ! {
    loop {
        thread::park();
    }
}

fn invoice() -> Arc<[u8]> {
    Pdf::new(&text(50, 700, OLD)).bytes().into()
}

#[test]
fn one_child_gives_many_callers_what_the_reader_gives() {
    let (pool, file) = (pool(false, serve), invoice());
    let expected = crate::read(&file, &Options { ocr: false });
    thread::scope(|scope| {
        (0..4).for_each(|_| drop(scope.spawn(|| assert_eq!(pool.read(&file), expected))))
    });
    let digest = &expected.documents[0].sha256;
    assert_eq!(pool.render(&file, digest, 1), crate::render(&file, digest, 1));
    assert_eq!(pool.render(&file, digest, 2), Err(RenderError::NoSuchPage));
    assert_eq!(
        (pool.attachment(&file, digest), pool.attachment(&file, "00")),
        (Some(file.to_vec()), None)
    );
    assert_eq!(pool.idle().len(), 1);
}

#[test]
fn a_file_that_kills_or_stalls_its_child_is_a_gap_and_the_next_is_read() {
    let mut pool = pool(false, fragile);
    assert_gap(&pool.read(&b"kill"[..].into()), "crashed the reader");
    let time = std::mem::replace(&mut pool.time, Duration::from_millis(50));
    assert_gap(&pool.read(&b"stall"[..].into()), "took longer");
    pool.time = time;
    assert_eq!(shown(&pool.read(&invoice())), [OLD]);
}

#[test]
fn a_page_is_drawn_while_every_place_is_taken() {
    let (pool, file) = (pool(false, serve), invoice());
    let _taken = [Lane::Quick, Lane::Slow, Lane::Slow].map(|lane| pool.lanes.enter(lane));
    assert!(pool.render(&file, &crate::unpack::digest(&file), 1).is_ok());
}

#[test]
fn a_slow_file_lets_others_past_even_when_the_slow_lane_is_full() {
    let pool = pool(false, fragile);
    pool.confinement().unwrap();
    let full = [Lane::Slow; 2].map(|lane| pool.lanes.enter(lane));
    thread::scope(|scope| {
        let slow = scope.spawn(|| pool.read(&b"stall if first"[..].into()));
        while !pool.idle().is_empty() {
            thread::yield_now();
        }
        assert_eq!(shown(&pool.read(&invoice())), [OLD]);
        drop(full);
        assert_gap(&slow.join().unwrap(), "it is not a mail");
    });
}

#[test]
fn a_child_exits_when_its_pool_is_gone() {
    let pool = pool(false, serve);
    let mut command = process::Command::new(&pool.program);
    let mut child = command
        .args(&pool.arguments)
        .stdin(process::Stdio::piped())
        .stdout(process::Stdio::null())
        .spawn()
        .unwrap();
    wire::send(&mut child.stdin.take().unwrap(), &pool.options, &[]).unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_program_that_is_no_reader_is_a_gap() {
    let pool = Pool::new("/no/such/program", [""; 0], 1, Options { ocr: false });
    assert_gap(&pool.read(&invoice()), "could not be started");
    assert!(pool.confinement().is_err());
}

#[test]
fn a_child_cannot_do_what_it_reports_that_it_cannot() {
    fn probe() -> ! {
        let (options, _) = wire::receive(&mut io::stdin()).unwrap();
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let parents = niceness();
        let (own_file, claimed) = (env::current_exe().unwrap(), confine::confine(&options));
        let found = Confinement {
            memory: Vec::<u8>::new().try_reserve(limits::MEMORY_BYTES as usize).is_err(),
            files: fs::File::open(own_file).is_err(),
            network: TcpListener::bind("127.0.0.1:0").is_err(),
        };
        assert_eq!((found, env::var_os("CARGO_MANIFEST_DIR")), (claimed, None));
        assert_eq!(niceness(), (parents + 7).min(19));
        io::stdout().write_all(wire::GREETING).unwrap();
        wire::send(&mut io::stdout(), &Reply::Ready(found), &[]).unwrap();
        process::exit(0)
    }
    let confinement = pool(true, probe).confinement().unwrap();

    assert_eq!(confinement.memory && confinement.network, cfg!(target_os = "linux"));
}

#[test]
#[ignore = "needs tesseract"]
fn ocr_works_in_confinement() {
    let pool = pool(true, serve);
    let scan = encoded(&picture_of(&text(20, 200, OLD), 400, 400), ImageFormat::Png);
    assert_eq!(shown(&pool.read(&scan.into())).concat().replace(' ', ""), OLD.replace(' ', ""));
}
