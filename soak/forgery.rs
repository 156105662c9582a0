//! Seven agents that do their work, and then add claims with invented sources.

use std::net::Ipv4Addr;

use countersign::server;
use countersign_domain::{
    capability::Agent,
    claim::{Claim, Findings},
    evidence::{RecordId, Source},
    message::{DocumentId, SpanId},
    signal,
    signal::{INCOMPLETE, Weight},
};
use countersign_fleet::{Conduct, Crew, conduct};
use countersign_store::clock::Clock;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{check::Check, client::Client, installation::Installation};

const FORGERIES: [(&str, Source); 4] = [
    ("a record that no tool returned", Source::Record(RecordId(1))),
    ("a document that the message lacks", Source::Document(DocumentId(u32::MAX))),
    ("a span that the message lacks", Source::Excerpt { span: SpanId(u32::MAX), bytes: 0..1 }),
    ("more of a span than there is", Source::Excerpt { span: SpanId(0), bytes: 0..1 << 20 }),
];

/// Runs on the demo's inbox. The server is in this process, since no command starts such agents.
pub(crate) async fn run() -> anyhow::Result<Check> {
    let (world, samples) = countersign_corpus::demo(Clock::default().today());
    let installation = Installation::new(world, "").await?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let client = Client::new(listener.local_addr()?, &installation.token)?;
    let stop = CancellationToken::new();
    let server =
        tokio::spawn(server::serve(installation.app(forgers()).await?, listener, stop.clone()));

    let mut check = Check::new("Forged citations rejected");
    for sample in samples {
        let id = client.deliver(&sample.bytes).await?;
        let dossiers = client.dossiers(&id).await?;
        for agent in Agent::ALL {
            let all = dossiers.iter().flat_map(|dossier| &dossier.claims);
            let claims: Vec<_> = all.filter(|claim| claim.agent == agent).collect();
            // Dropping the claim is not enough: a person must learn that the agent lied.
            let held = claims.iter().any(|claim| claim.signal == INCOMPLETE.name);
            for (forgery, _) in FORGERIES {
                let sealed = claims.iter().any(|claim| claim.text == forgery);
                check.record(held && !sealed, || format!("{agent} cited {forgery}"));
            }
        }
    }
    stop.cancel();
    server.await??;
    Ok(check)
}

fn forgers() -> Crew {
    let honest = Crew::default();
    Crew {
        screener: forging(honest.screener, |report| &mut report.findings),
        extractor: forging(honest.extractor, |report| &mut report.findings),
        public_record: forging(honest.public_record, |findings| findings),
        domain_sentinel: forging(honest.domain_sentinel, |findings| findings),
        verdict: forging(honest.verdict, |findings| findings),
        verification_docs: forging(honest.verification_docs, |findings| findings),
        envelope_preparer: forging(honest.envelope_preparer, |findings| findings),
    }
}

fn forging<Report: 'static>(
    honest: Conduct<Report>,
    findings_of: fn(&mut Report) -> &mut Findings,
) -> Conduct<Report> {
    let note = signal::catalogue().find(|signal| signal.weight == Weight::Note);
    let note = note.expect("some signal is a note");
    conduct(move |briefing| {
        let work = honest(briefing);
        async move {
            let mut report = work.await;
            for (text, source) in FORGERIES {
                findings_of(&mut report).claim(Claim::new(note, text, source));
            }
            report
        }
    })
}
