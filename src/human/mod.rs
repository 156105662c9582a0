//! The human handle. `signature.execute` and `payment.release` are its methods, and exist nowhere
//! else. Only a live session yields one, and the agents crate cannot name the type.

mod account;
mod administer;
mod approval;
mod callback;
mod casework;
mod changes;
mod release;
mod sign;

use std::sync::Arc;

use serde_json::Value;

pub(crate) use self::approval::Approval;
pub use self::{
    administer::{Motion, Request},
    callback::CallbackReport,
    changes::Newcomer,
    release::Release,
    sign::Assent,
};
use crate::{
    app::App,
    keys,
    people::{Role, Session, User},
    refusal::{Refusal, Result},
    store::{Reader, Writer, audit::Event},
};

/// A logged-in person. It cannot be cloned, stored or sent, and each act checks the session anew.
pub struct Human {
    app: Arc<App>,
    user: User,
    session: String,
}

impl Human {
    /// The only way to a handle.
    pub async fn from_session(app: &Arc<App>, secret: &str) -> Result<Self> {
        let session = keys::sha256(secret);
        let user = live_user(&mut app.store.read().await?, &session).await?;
        Ok(Self { app: app.clone(), user, session })
    }

    pub fn user(&self) -> &User {
        &self.user
    }

    /// For this session's forms. Another site can neither read nor compute it.
    pub fn csrf_token(&self) -> Result<String> {
        Ok(self.app.store.keys()?.tag(&["csrf", &self.session]))
    }

    pub fn check_csrf(&self, token: &str) -> Result<()> {
        if self.app.store.keys()?.vouches_for(&["csrf", &self.session], token) {
            return Ok(());
        }
        Err(Refusal::Forbidden("That form is out of date. Reload the page and try again.".into()))
    }

    pub fn require(&self, role: Role) -> Result<()> {
        if self.user.role < role {
            return Err(Refusal::Forbidden(format!("That takes the role of {role} or above.")));
        }
        let unproven = self.app.config.people.require_totp && !self.user.has_second_factor();
        if role >= Role::Approver && unproven {
            let advice =
                "That takes a second factor. Set up an authenticator app on your account page.";
            return Err(Refusal::Forbidden(advice.into()));
        }
        Ok(())
    }

    /// Opens the transaction of one act. Any change to a login ends its sessions, so a session
    /// that is still live here belongs to the login as this handle knows it.
    async fn begin(&self, role: Role) -> Result<Writer> {
        self.require(role)?;
        let mut writer = self.app.store.write().await?;
        writer.take_console_turn().await?;
        live_user(&mut writer, &self.session).await?;
        Ok(writer)
    }

    fn event(&self, action: &str, subject: &str, detail: Value) -> Event {
        Event::new(self.user.actor(), action, subject, detail)
    }

    /// Passes if this is a different person from each of `others`. In a one-approver team it
    /// passes anyway, and returns true so that the act is marked.
    fn stand_apart(&self, others: &[User], otherwise: &str) -> Result<bool> {
        let is_related = !self.user.is_independent_of_all(others);
        if is_related && !self.app.config.people.single_approver {
            return Err(Refusal::Forbidden(otherwise.into()));
        }
        Ok(is_related)
    }
}

async fn live_user(reader: &mut Reader, session: &str) -> Result<User> {
    let session: Session = reader.get(session).await?.ok_or(Refusal::SessionEnded)?;
    let user: Option<User> = reader.get(&session.user).await?;
    let live =
        |user: &User| user.generation == session.generation && reader.now() < session.expires_at;
    user.filter(live).ok_or(Refusal::SessionEnded)
}
