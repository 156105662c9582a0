//! Adding and removing one's own passkeys.

use countersign_domain::digest::sha256;
use countersign_store::records::Listing;
use serde_json::json;

use super::{Human, proof::Proof};
use crate::{
    ledger::{Affected, Writer},
    people::{Act, Passkey, Role, User},
    refusal::{Refusal, Result, require, stated},
    requests::{Motion, Request},
    suppliers,
};

const MOST_PASSKEYS: usize = 10;

impl Human {
    /// Returns the request if it has to wait for a second person. A further passkey is vouched for
    /// by one that the login has.
    pub async fn add_passkey(&self, label: &str) -> Result<Option<Request>> {
        let mut writer = self.begin(Role::Viewer).await?;
        let user = User::named(&mut writer, &self.user.name).await?;
        let why = "A colleague must first confirm, under People, that this login is in your hands.";
        require(user.sponsors.is_empty(), why)?;
        require(
            user.passkeys.len() < MOST_PASSKEYS,
            "Remove a passkey that you no longer use first.",
        )?;
        let label = stated(label, "the passkey a name")?;

        let answer = self.answers.create.as_ref();
        let statement = self.ledger.statement(
            (&user.name, Act::ChangeOwnLogin),
            Vec::new(),
            &self.session,
            answer,
        )?;
        let ceremony = statement.ceremony(self.ledger.settings.site())?;
        let Some(answer) = answer else {
            let options = ceremony.ask_to_create(&user.name, &user.verifiers())?;
            return Err(Refusal::NeedsPasskey(
                json!({ "ceremony": "create", "nonce": statement.nonce, "options": options }),
            ));
        };
        let verifier = ceremony.create(&user.name, &user.verifiers(), &answer.credential)?;
        let passkey = Passkey { label, added_at: writer.now(), verifier };

        let proof = self.proof_for_own_login(&mut writer, &["add", &passkey.fingerprint()]).await?;
        // Whoever runs the identity provider can sign in as anyone.
        let needs_second = matches!(proof, Proof::NotNeeded)
            && (user.role >= Role::Approver || user.sso.is_some());
        proof.require()?;
        // With two waiting, the second person could confirm a thief's in place of the owner's.
        for earlier in writer.list::<Request>(Listing::default()).await? {
            if earlier.by == user.name && matches!(earlier.motion, Motion::AddPasskey { .. }) {
                writer.remove::<Request>(&earlier.id).await?;
            }
        }
        let motion = Motion::AddPasskey {
            name: user.name,
            passkey: passkey.into(),
            generation: user.generation,
        };
        self.put_forward(writer, motion, needs_second).await
    }

    /// What it signed, and is not released, must be signed again.
    pub async fn remove_passkey(&self, fingerprint: &str) -> Result<()> {
        let mut writer = self.begin(Role::Viewer).await?;
        let proof = self.proof_for_own_login(&mut writer, &["remove", fingerprint]).await?;
        let mut user = User::named(&mut writer, &self.user.name).await?;
        let removed = user.passkeys.extract_if(.., |it| it.fingerprint() == fingerprint).last();
        let detail = json!({ "label": removed.ok_or(Refusal::NotFound("passkey"))?.label, "fingerprint": fingerprint });
        proof.require()?;
        writer.put(&user).await?;
        writer.audit(self.event("passkey.removed", &user.actor(), detail));
        writer.affects(Affected::Signed(None));
        suppliers::lapse_open_changes(&mut writer).await?;
        writer.commit().await
    }

    pub(super) async fn proof_for_own_login(
        &self,
        writer: &mut Writer,
        change: &[&str],
    ) -> Result<Proof> {
        self.proof_if_able(writer, Act::ChangeOwnLogin, vec![sha256(json!(change).to_string())])
            .await
    }
}
