//! What a person does to their own login.

use serde_json::json;

use super::Human;
use crate::{
    people::{Authenticator, PasswordHash, Role, SecondFactor, Session, User, mail_address},
    refusal::{Refusal, Result, require},
};

impl Human {
    pub async fn log_out(self) -> Result<()> {
        let mut writer = self.begin(Role::Viewer).await?;
        writer.remove::<Session>(&self.session).await?;
        writer.commit().await
    }

    /// Ends every session of the login, this one too.
    pub async fn change_password(self, old: &str, new: &str) -> Result<()> {
        if !PasswordHash::accepts(self.user.password.as_ref(), old).await {
            return Err(Refusal::Invalid("Your current password is wrong.".into()));
        }
        let password = Some(PasswordHash::of(new).await?);
        let mut writer = self.begin(Role::Viewer).await?;
        let user = User::named(&mut writer, &self.user.name).await?;
        writer.put(&User { password, generation: user.generation + 1, ..user }).await?;
        writer.audit(self.event("user.password_changed", &self.user.actor(), json!({})));
        writer.commit().await
    }

    /// For notices. An empty one switches them off.
    pub async fn set_email(&self, address: &str) -> Result<()> {
        let mut writer = self.begin(Role::Viewer).await?;
        let user = User {
            email: mail_address(address)?,
            ..User::named(&mut writer, &self.user.name).await?
        };
        writer.put(&user).await?;
        writer.audit(self.event("user.email_set", &user.actor(), json!({ "email": user.email })));
        writer.commit().await
    }

    pub fn offer_authenticator(&self) -> Authenticator {
        Authenticator::offer(&self.user, &self.ledger.keys)
    }

    /// Turns the second factor on, and ends the sessions that were opened without it.
    pub async fn confirm_authenticator(&self, nonce: &str, code: &str) -> Result<()> {
        let mut writer = self.begin(Role::Viewer).await?;
        let user = User::named(&mut writer, &self.user.name).await?;
        require(
            !user.has_second_factor(),
            "This login has an authenticator. Replacing it takes a reset.",
        )?;
        let mut factor = SecondFactor::new(nonce.to_owned());
        if !factor.spend(code, &user.name, writer.keys(), writer.now()) {
            return Err(Refusal::Invalid(
                "That code is wrong. Scan the new picture and try again.".into(),
            ));
        }
        self.proof_for_own_login(&mut writer, &["authenticator", nonce]).await?.require()?;
        let mut user = User::named(&mut writer, &user.name).await?;
        user.second_factor = Some(factor);
        user.generation += 1;

        let mut session: Session = writer.get(&self.session).await?.ok_or(Refusal::SessionEnded)?;
        session.generation = user.generation;
        writer.put(&user).await?;
        writer.put(&session).await?;
        writer.audit(self.event("user.second_factor_set", &user.actor(), json!({})));
        writer.commit().await
    }
}
