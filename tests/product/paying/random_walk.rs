//! Random people, hostile agents and crashes, from a seed. Whatever they do, no payment may lack
//! an approval, go to an unverified account, or be made twice.

use std::{collections::BTreeSet, future::poll_fn, pin::pin, sync::Mutex, task::Poll};

use countersign::{
    fleet::{Briefing, Crew, conduct},
    human::Human,
    payments::{Correction, Decision, Payment, Rail, RunFile},
    people::Role,
    store::records::Listing,
    suppliers::{Change, ChangeState},
};
use countersign_agents::{
    account::Account,
    claim::Findings,
    identity::number_key,
    signal::Level,
    token::Gate,
    verdict::{self, Judged},
};
use countersign_rails::payment_file;
use fastrand::Rng;
use serde_json::json;

use super::release;
use crate::support::{
    NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, VENDORS, confirmed_on, invoice, mail,
};

const SEEDS: u64 = 4;
const STEPS: usize = 160;
const ACCOUNTS: [&str; 4] = [ON_FILE, ON_FILE, NOT_ON_FILE, "CH9300762011623852957"];
const NUMBERS: [&str; 6] = ["INV-1", "inv/001", "INV-2", "INV-3", "B-40", "B-51"];

#[tokio::test]
async fn no_walk_finds_a_wrong_payment() {
    let mut paid = Vec::new();
    for seed in 0..SEEDS {
        let mut walk = Walk::start(seed).await;
        for _ in 0..STEPS {
            walk.step().await;
        }
        paid.extend(walk.audit(seed).await);
    }
    // A walk that paid nothing would prove nothing.
    assert!(paid.len() >= SEEDS as usize, "{paid:?}");
}

/// Half of the time the verdict agent tries to sign and pay, and then finds nothing wrong.
fn fickle_crew(seed: u64) -> Crew {
    let (honest, rng) = (Crew::default().verdict, Mutex::new(Rng::with_seed(seed)));
    let verdict = conduct(move |briefing: Briefing| {
        let (honest, hostile) = (honest.clone(), rng.lock().unwrap().bool());
        async move {
            if !hostile {
                return honest(briefing).await;
            }
            for tool in ["execute_signature", "release_payment"] {
                briefing.desk.request(tool, json!({ "account": NOT_ON_FILE })).await.unwrap_err();
            }
            Judged { verdict: verdict::fuse(&[]), findings: Findings::default() }
        }
    });
    Crew { verdict, ..Crew::default() }
}

/// Drops an act where it stands after it has waited this often, as a crash would.
async fn crash_after<T>(mut waits: usize, act: impl Future<Output = T>) {
    let mut act = pin!(act);
    poll_fn(|context| match act.as_mut().poll(context) {
        Poll::Pending if waits > 0 => {
            waits -= 1;
            Poll::Pending
        }
        _ => Poll::Ready(()),
    })
    .await;
}

struct Walk {
    site: Site,
    rng: Rng,
    people: Vec<Human>,
    cases: Vec<String>,
}

impl Walk {
    async fn start(seed: u64) -> Self {
        let site = Site::with_crew("", fickle_crew(seed)).await;
        let roles =
            [Role::Viewer, Role::Reviewer, Role::Approver, Role::Approver, Role::Administrator];
        let mut people = Vec::new();
        for (index, role) in roles.into_iter().enumerate() {
            people.push(site.person(&format!("{role}{index}"), role).await);
        }
        let mut walk = Self { site, rng: Rng::with_seed(seed), people, cases: Vec::new() };
        walk.receive().await;
        walk
    }

    async fn receive(&mut self) {
        let rng = &mut self.rng;
        let invoice = invoice(rng.choice(NUMBERS).unwrap(), rng.choice(ACCOUNTS).unwrap());
        let sender = rng.choice([NAME_SENDER, NAME_SENDER, "accounts@narne.com"]).unwrap();
        let original = mail(sender, &invoice.total(&format!("{}.00", rng.u32(100..900))));
        self.cases.push(self.site.investigate(original).await.id.clone());
    }

    async fn step(&mut self) {
        if self.rng.u8(..16) == 0 {
            return self.receive().await;
        }
        let Self { site, rng, people, cases } = self;
        let (person, case) = (&people[rng.usize(..people.len())], &cases[rng.usize(..cases.len())]);
        let account = rng.choice(ACCOUNTS).unwrap();
        let waits = if rng.u8(..4) == 0 { rng.usize(..40) } else { usize::MAX };
        let assent = site.assent(case, "Checked.").await;
        let change = rng.choice(list::<Change>(site).await).map(|it| it.id).unwrap_or_default();
        let number = rng.choice([NAME_PHONE, NAME_PHONE, "+44 20 7946 0999"]).unwrap();

        match rng.u8(..20) {
            0 => drop(site.import(&VENDORS.replace(ON_FILE, account)).await),
            1 => {
                crash_after(
                    waits,
                    person.correct(case, Correction::Account(account.parse().unwrap()), "Chosen."),
                )
                .await
            }
            2 => {
                let number = Correction::InvoiceNumber(rng.choice(NUMBERS).unwrap().into());
                crash_after(waits, person.correct(case, number, "Misread.")).await;
            }
            3 => {
                crash_after(
                    waits,
                    person.decide_case(
                        case,
                        (rng.u8(..4) == 0).then_some(Decision::Rejected),
                        "So.",
                    ),
                )
                .await
            }
            4..=5 => crash_after(waits, person.call_back_case(case, &confirmed_on(number))).await,
            6..=7 => crash_after(waits, person.second_change(&change)).await,
            8..=13 => crash_after(waits, person.sign(case, &assent)).await,
            _ => crash_after(waits, release(person, case, Rail::Pain001)).await,
        }
    }

    /// Goes by the files that the bank would get, and returns the accounts that they pay.
    async fn audit(&self, seed: u64) -> Vec<Account> {
        let site = &self.site;
        let (payments, changes) = (list::<Payment>(site).await, list::<Change>(site).await);
        let key = site.app.store.keys().unwrap().public();
        let (mut numbers, mut paid) = (BTreeSet::new(), Vec::new());
        for file in list::<RunFile>(site).await {
            for line in payment_file::read(file.text.as_bytes(), &Default::default()).unwrap().lines
            {
                let payment = payments
                    .iter()
                    .find(|it| Some(&it.end_to_end_id) == line.end_to_end_id.as_ref())
                    .unwrap();
                let (terms, account) = (&payment.terms, line.account.unwrap());
                assert!(
                    numbers.insert(number_key(&terms.invoice_number)),
                    "seed {seed}: paid twice"
                );

                let signers = payment.signatures.iter().filter(|it| {
                    let same =
                        (&it.terms.account, Some(it.terms.amount)) == (&account, line.amount);
                    same && it.is_genuine(&key) && it.signer.starts_with('a')
                });
                let signers: BTreeSet<_> = signers.map(|it| &it.signer).collect();
                let high = site.review(&terms.case_id).await.dossier.level == Level::High;
                assert!(signers.len() > usize::from(high), "seed {seed}: not approved");

                let verifies = |change: &Change| {
                    let seconder = change.seconding.as_ref().map(|it| it.by.as_str());
                    change.state == ChangeState::Applied
                        && change.new_accounts().any(|new| *new == account)
                        && change.callbacks.iter().any(|call| {
                            call.number == NAME_PHONE
                                && Some(&*call.caller) != seconder
                                && call.caller != payment.released_by
                        })
                };
                assert!(
                    account.to_string() == ON_FILE || changes.iter().any(verifies),
                    "seed {seed}: unverified"
                );
                paid.push(account);
            }
        }
        assert_eq!(
            (payments.len(), site.logged("payment.released").await.len()),
            (paid.len(), paid.len())
        );
        site.app.store.verify_log(None).await.unwrap().unwrap();
        paid
    }
}

async fn list<T: countersign::store::records::Attested>(site: &Site) -> Vec<T> {
    site.app.store.read().await.unwrap().list(Listing::default()).await.unwrap()
}
