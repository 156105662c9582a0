//! Carrying a motion out, once whoever must agree to it has.

use countersign_store::audit::Event;
use serde_json::json;

use crate::{
    ledger::Writer,
    people::User,
    policy::Policy,
    refusal::Result,
    requests::{Motion, amend_login},
    returns,
};

impl Motion {
    pub(crate) async fn carry_out(&self, writer: &mut Writer, actor: &str) -> Result<()> {
        match self {
            Self::AmendLogin { name, amendment } => {
                let user = User::named(writer, name).await?;
                amend_login(writer, user, amendment.clone(), actor).await
            }
            Self::AddPasskey { name, passkey, .. } => {
                let mut user = User::named(writer, name).await?;
                let detail = json!({ "label": passkey.label, "fingerprint": passkey.fingerprint(), "key": passkey.verifier });
                writer.audit(Event::new(actor, "passkey.added", &user.actor(), detail));
                user.passkeys.push(*passkey.clone());
                Ok(writer.put(&user).await?)
            }
            Self::ReturnPayment { .. } | Self::RefuseRun { .. } => {
                returns::confirm(writer, self, actor).await
            }
            Self::TakeBaseline(baseline) => {
                baseline.take(writer, actor.trim_start_matches("user:")).await
            }
            Self::SwitchOnPolicy { version } => {
                Policy::numbered(writer, *version).await?.switch_on(writer, actor).await
            }
        }
    }
}
