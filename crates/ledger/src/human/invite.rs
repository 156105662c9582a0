//! Inviting a person, and their acceptance. The sender could open the link too, so the login counts
//! as the sender's until a second person has confirmed whose it is.

use countersign_store::audit::Event;
use serde_json::json;

use super::Human;
use crate::{
    ledger::Ledger,
    people::{Amendment, Invitation, PasswordHash, Reset, Role, User, mail_address},
    refusal::{Result, require},
    requests::{Motion, Request, amend_login},
};

impl Human {
    /// Returns the link's secret. An approver is a reviewer until the login is confirmed.
    pub async fn invite(&self, name: &str, role: Role, email: &str) -> Result<String> {
        let mut writer = self.begin(Role::Administrator).await?;
        let user =
            User::create(&mut writer, name, role.min(Role::Reviewer), None, Some(&self.user))
                .await?;
        let (invitation, secret) = Invitation::new(&user.name, role, &self.user, writer.now());
        writer.audit(user.created_by(&self.user.actor()));
        writer
            .put(&User { invitation: Some(invitation), email: mail_address(email)?, ..user })
            .await?;
        writer.commit().await.map(|()| secret)
    }

    /// Shuts every way into the login at once, and returns the secret of a link to open it anew.
    /// One that signs on singly has no link.
    pub async fn reset_login(&self, name: &str) -> Result<Option<String>> {
        let mut writer = self.begin(Role::Administrator).await?;
        let user = User::named(&mut writer, name).await?;
        require(user.name != self.user.name, "Another administrator must reset your login.")?;
        let role = user
            .invitation
            .as_ref()
            .map(|pending| pending.role)
            .or(user.promised)
            .unwrap_or(user.role);
        let (invitation, secret) = Invitation::new(&user.name, role, &self.user, writer.now());
        let (link, reset) =
            (user.sso.is_none().then_some(secret), Reset::by(invitation, &self.user));
        amend_login(&mut writer, user, Amendment::Reset(reset), &self.user.actor()).await?;
        writer.commit().await.map(|()| link)
    }
}

impl Ledger {
    /// Returns the login's name.
    pub async fn accept_invitation(&self, secret: &str, password: &str) -> Result<String> {
        Invitation::open(&mut self.read().await?, secret).await?;
        let password = Some(PasswordHash::of(password).await?);
        let mut writer = self.write().await?;
        let (user, invitation) = Invitation::open(&mut writer, secret).await?;
        let user = User { password, promised: Some(invitation.role), ..user };
        writer.put(&user).await?;
        writer.audit(Event::new(user.actor(), "invitation.accepted", &user.actor(), json!({})));

        let (name, sender) = (user.name.clone(), User::named(&mut writer, &invitation.by).await?);
        let motion = Motion::AmendLogin {
            name: name.clone(),
            amendment: Amendment::Confirm(invitation.role),
        };
        let (request, is_alone) =
            (Request::new(motion, &sender, writer.now()), self.settings.people.single_approver);
        writer.audit(request.made(&sender, is_alone));
        if is_alone {
            request.motion.carry_out(&mut writer, &sender.actor()).await?;
        } else {
            writer.put(&request).await?;
        }
        writer.commit().await.map(|()| name)
    }
}
