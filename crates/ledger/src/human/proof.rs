//! Asking for a passkey. An act that takes one is first refused with a challenge that commits to
//! it, and is then asked for again with the passkey's answer.

use countersign_identity::webauthn::{Rejected, TIME_LIMIT, Verifier};
use countersign_store::{audit::Event, notary::Notary, random};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Human;
use crate::{
    ledger::{Ledger, Writer},
    people::{Act, Assertion, PasskeyUse, Statement, User},
    refusal::{Refusal, Result},
};

const NONCE: &str = "passkey_nonce";

/// What the browser has answered so far, by the name of each ceremony.
#[derive(Default, Deserialize)]
pub(super) struct Answers {
    pub(super) get: Option<Answer>,
    pub(super) create: Option<Answer>,
}

#[derive(Deserialize)]
pub(super) struct Answer {
    pub(super) nonce: String,
    pub(super) credential: Value,
}

impl Answers {
    pub(super) fn read(json: &str) -> Result<Self> {
        serde_json::from_str(json)
            .map_err(|_| Refusal::Invalid("The passkey’s answer cannot be read.".into()))
    }
}

/// It is asked for last, so that nobody is sent for their passkey and then refused for something else.
#[must_use]
pub(super) enum Proof {
    NotNeeded,
    Given(PasskeyUse),
    Wanted(Value),
}

impl Proof {
    pub(super) fn given(&self) -> Option<PasskeyUse> {
        if let Self::Given(used) = self { Some(used.clone()) } else { None }
    }

    pub(super) fn require(self) -> Result<()> {
        if let Self::Wanted(ask) = self { Err(Refusal::NeedsPasskey(ask)) } else { Ok(()) }
    }
}

impl Human {
    /// Takes what the browser answered to an earlier [`Refusal::NeedsPasskey`].
    pub fn with_passkey(self, answers: &str) -> Result<Self> {
        Ok(Self { answers: Answers::read(answers)?, ..self })
    }

    /// For an act that `people.require_passkey` covers.
    pub(super) async fn proof(
        &self,
        writer: &mut Writer,
        act: Act,
        digests: Vec<String>,
    ) -> Result<Proof> {
        match self.proof_if_able(writer, act, digests).await? {
            Proof::NotNeeded if self.ledger.settings.people.require_passkey => Err(Refusal::Forbidden(
                "That takes a passkey, and your login has none yet. Add one on your account page.".into(),
            )),
            proof => Ok(proof),
        }
    }

    /// Whoever has a passkey must use it, or a stolen session could simply do without.
    pub(super) async fn proof_if_able(
        &self,
        writer: &mut Writer,
        act: Act,
        digests: Vec<String>,
    ) -> Result<Proof> {
        let user = User::named(writer, &self.user.name).await?;
        if user.passkeys.is_empty() {
            return Ok(Proof::NotNeeded);
        }
        let statement = self.ledger.statement(
            (&user.name, act),
            digests,
            &self.session,
            self.answers.get.as_ref(),
        )?;
        match &self.answers.get {
            Some(answer) => spend(writer, user, statement, answer).await.map(Proof::Given),
            None => self.ledger.ask_to_sign(&statement, &user.verifiers()).map(Proof::Wanted),
        }
    }
}

impl Ledger {
    /// With the answer's nonce, if we gave that to this `holder` and it has not run out, or else with
    /// a new one.
    pub(super) fn statement(
        &self,
        (by, act): (&str, Act),
        digests: Vec<String>,
        holder: &str,
        answer: Option<&Answer>,
    ) -> Result<Statement> {
        let now = self.clock().now();
        let is_live = |nonce: &str| {
            let (head, tag) = nonce.rsplit_once('.')?;
            let expires: i64 = head.split_once('.')?.0.parse().ok()?;
            Some(self.keys.vouches_for(&[NONCE, holder, head], tag) && now.as_second() < expires)
        };
        let nonce = match answer {
            Some(answer) if is_live(&answer.nonce) == Some(true) => answer.nonce.clone(),
            Some(_) => return Err(refused("it is too old, or from another session")),
            None => {
                let head = format!("{}.{}", (now + TIME_LIMIT).as_second(), random::hex::<16>());
                format!("{head}.{}", self.keys.tag(&[NONCE, holder, &head]))
            }
        };
        Ok(Statement { act, by: by.to_owned(), digests, nonce })
    }

    pub(super) fn ask_to_sign(
        &self,
        statement: &Statement,
        allowed: &[&Verifier],
    ) -> Result<Value> {
        let options =
            statement.ceremony(self.settings.site()).and_then(|it| it.ask_to_sign(allowed))?;
        Ok(json!({ "ceremony": "get", "nonce": statement.nonce, "options": options }))
    }
}

/// Checks the answer and keeps it, in the transaction of the act that it is for.
pub(super) async fn spend(
    writer: &mut Writer,
    mut user: User,
    statement: Statement,
    answer: &Answer,
) -> Result<PasskeyUse> {
    let passkey = user.passkeys.iter_mut().find(|it| it.verifier.gave(&answer.credential));
    let passkey =
        passkey.ok_or_else(|| refused("this passkey is unknown here, or is not confirmed yet"))?;
    let assertion = Assertion {
        statement,
        site: writer.ledger.settings.site().to_owned(),
        verifier: passkey.verifier.clone(),
        answer: answer.credential.clone(),
        at: writer.now(),
    };
    if !writer.add(&assertion).await? {
        return Err(refused("it has been used before"));
    }
    passkey.verifier = assertion.check()?;
    writer.put(&user).await?;
    let used = assertion.as_use();
    let detail = json!({ "act": assertion.statement.act, "passkey": used });
    writer.audit(Event::new(user.actor(), "passkey.used", &user.actor(), detail));
    Ok(used)
}

pub(super) fn refused(why: &str) -> Refusal {
    Refusal::Forbidden(format!(
        "Your passkey’s answer was refused, because {why}. Nothing was done. Try again."
    ))
}

impl From<Rejected> for Refusal {
    fn from(rejected: Rejected) -> Self {
        match rejected {
            Rejected::NoSite => Self::Conflict(format!("Tell your administrator: {rejected}.")),
            _ => refused(&format!("it does not fit what was asked ({rejected})")),
        }
    }
}

impl User {
    pub(super) fn verifiers(&self) -> Vec<&Verifier> {
        self.passkeys.iter().map(|passkey| &passkey.verifier).collect()
    }
}
