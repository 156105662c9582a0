//! Single sign-on. The identity provider says who someone is, and caps their role. It cannot make
//! a second person: whoever runs it can invent members, so two people here must admit each one.

use countersign_domain::digest::sha256;
use countersign_identity::oidc::{Attempt, Failed, Member, Provider};
use countersign_store::{audit::Event, notary::Notary, random, records::Listing};
use serde_json::json;

use super::login::open_session;
use crate::{
    ledger::{Ledger, Writer},
    people::{Amendment, Federated, Role, User, is_login_name, mail_address, normalised},
    refusal::{Refusal, Result},
    requests::amend_login,
};

const ACTOR: &str = "identity-provider";
const STATE: &str = "sso_state";

impl Ledger {
    /// The provider's page, for the browser that holds this nonce.
    pub async fn sign_on_page(&self, browser: &str) -> Result<String> {
        let attempt = self.attempt(browser, &random::hex::<16>());
        Ok(self.provider()?.sign_in_page(&attempt).await.map_err(unavailable)?.into())
    }

    /// Takes what the provider sent the browser back with, and returns the new session's secret.
    pub async fn sign_on(&self, browser: &str, state: &str, code: &str) -> Result<String> {
        let ours = state
            .split_once('.')
            .filter(|(id, tag)| self.keys.vouches_for(&[STATE, browser, id], tag));
        let foreign =
            || Refusal::Forbidden("That sign-in was not begun in this browser. Try again.".into());
        let (provider, attempt) =
            (self.provider()?, self.attempt(browser, ours.ok_or_else(foreign)?.0));
        let member = provider.redeem(code, &attempt).await.map_err(unavailable)?;

        let mut writer = self.write().await?;
        let subject = sha256(json!([provider.issuer, member.subject]).to_string());
        let known: Option<User> = writer.list(Listing::about(&subject)).await?.pop();
        let user = match (known, member.role) {
            (Some(known), role) => {
                Some(follow_groups(&mut writer, known, role.unwrap_or(Role::Viewer)).await?)
            }
            (None, Some(role)) => Some(
                enrol(&mut writer, &member, Federated { subject, offered: role, allowed: None })
                    .await?,
            ),
            (None, None) => None,
        };
        let Some(user) = user.filter(|user| !user.disabled && member.role.is_some()) else {
            writer.commit().await?;
            let why = "You are in no group that may use Countersign, or your login here is disabled. Ask your administrator.";
            return Err(Refusal::Forbidden(why.into()));
        };
        writer.audit(Event::new(
            user.actor(),
            "login.succeeded",
            &user.actor(),
            json!({ "by": "sso" }),
        ));
        let secret = open_session(&mut writer, &user, true).await?;
        writer.commit().await.map(|()| secret)
    }

    fn provider(&self) -> Result<&Provider<Role>> {
        self.settings.sso.as_ref().ok_or(Refusal::NotFound("identity provider"))
    }

    /// Only this browser can finish what it began, and nothing need be stored for that.
    fn attempt(&self, browser: &str, id: &str) -> Attempt {
        let secret = |purpose| self.keys.tag(&[purpose, browser, id]);
        Attempt {
            redirect: format!("{}/login/sso/back", self.settings.site()),
            state: format!("{id}.{}", secret(STATE)),
            nonce: secret("sso_nonce"),
            verifier: secret("sso_verifier"),
        }
    }
}

async fn follow_groups(writer: &mut Writer, user: User, offered: Role) -> Result<User> {
    if user.sso.as_ref().is_some_and(|sso| sso.offered == offered) {
        return Ok(user);
    }
    let name = user.name.clone();
    amend_login(writer, user, Amendment::Offer(offered), ACTOR).await?;
    User::named(writer, &name).await
}

/// Never as a login that exists, whatever the provider calls them.
async fn enrol(writer: &mut Writer, member: &Member<Role>, sso: Federated) -> Result<User> {
    let mut name = member.name.as_deref().map(normalised).unwrap_or_default();
    if !is_login_name(&name) || writer.get::<User>(&name).await?.is_some() {
        name.retain(|c| c.is_ascii_alphanumeric() || ".@".contains(c));
        name = format!("{name:.50}+sso-{}", &sso.subject[..6]);
    }
    let email = member.email.as_deref().and_then(|email| mail_address(email).ok()?);
    let user = User {
        email,
        sso: Some(sso),
        ..User::create(writer, &name, Role::Viewer, None, None).await?
    };
    writer.audit(user.created_by(ACTOR));
    writer.put(&user).await?;
    Ok(user)
}

fn unavailable(why: Failed) -> Refusal {
    Refusal::Conflict(format!(
        "Your organisation’s sign-in could not be used: {why}. Try again, or tell your administrator."
    ))
}
