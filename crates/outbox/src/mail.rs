//! Notices by SMTP. A mail program makes a link of whatever looks like one, so these hold only our
//! own words, and a link to the console.

use anyhow::{Context, anyhow, ensure};
use countersign_outbound::{Secret, is_this_machine};
use countersign_store::audit::Entry;
use lettre::{
    AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor,
    message::{
        Mailbox,
        header::{ContentType, HeaderName, HeaderValue},
    },
    transport::smtp::{SUBMISSION_PORT, SUBMISSIONS_PORT, authentication::Credentials},
};
use serde::Deserialize;

use super::{news::News, topic::Topic};

type Transport = AsyncSmtpTransport<Tokio1Executor>;

/// The `[notify.mail]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relay {
    host: String,
    port: Option<u16>,
    user: Option<String>,
    password: Option<Secret>,
    from: String,
    /// Who hears of frauds, of trouble, and of what waits for approval.
    #[serde(default)]
    to: Vec<String>,
}

pub(super) struct Mailer {
    transport: Transport,
    from: Mailbox,
    team: Vec<Mailbox>,
}

impl Mailer {
    pub(super) fn of(relay: &Relay) -> anyhow::Result<Self> {
        let (host, port) = (relay.host.as_str(), relay.port.unwrap_or(SUBMISSION_PORT));
        let mut transport = if is_this_machine(host) {
            Transport::builder_dangerous(host)
        } else if port == SUBMISSIONS_PORT {
            Transport::relay(host)?
        } else {
            Transport::starttls_relay(host)?
        };
        if let Some(user) = &relay.user {
            let password = relay.password.as_ref().context("notify.mail.user needs a password")?;
            let password = password.read().context("notify.mail.password")?;
            transport =
                transport.credentials(Credentials::new(user.clone(), password.expose().to_owned()));
        }
        let mailbox = |written: &String| {
            written
                .parse()
                .with_context(|| format!("in notify.mail, {written} is not a mail address"))
        };
        let team = relay.to.iter().map(mailbox).collect::<anyhow::Result<_>>()?;
        Ok(Self { transport: transport.port(port).build(), from: mailbox(&relay.from)?, team })
    }

    pub(super) fn recipients(&self, topic: Topic, entry: &Entry) -> Vec<Mailbox> {
        if topic.is_alarming(entry) || matches!(topic, Topic::RequestWaits | Topic::ChangeWaits) {
            return self.team.clone();
        }
        Vec::from_iter(entry.facts()["notify"].as_str().and_then(|address| address.parse().ok()))
    }

    pub(super) async fn probe(&self) -> anyhow::Result<String> {
        // Its error quotes its own cause, which a chain of causes would repeat.
        let answers = self.transport.test_connection().await.map_err(|error| anyhow!("{error}"))?;
        ensure!(answers, "it let us in, and then did not answer");
        Ok("it let us in. Nothing was sent".into())
    }

    pub(super) async fn send(&self, news: &News) -> anyhow::Result<()> {
        let (subject, advice) = words(news.topic);
        let head = Message::builder()
            .from(self.from.clone())
            .subject(format!("Countersign: {subject}"))
            .message_id(Some(format!("<{}@{}>", news.id(), self.from.email.domain())))
            // Or an absence reply to the inbox would become a case.
            .raw_header(HeaderValue::new(
                HeaderName::new_from_ascii_str("Auto-Submitted"),
                "auto-generated".into(),
            ))
            .header(ContentType::TEXT_PLAIN);
        let head =
            self.recipients(news.topic, &news.entry).into_iter().fold(head, |head, to| head.to(to));
        let link = news.link.as_deref().unwrap_or("Open Countersign to see it.");
        self.transport.send(head.body(format!("{advice}\n\n{link}\n"))?).await?;
        Ok(())
    }
}

fn words(topic: Topic) -> (&'static str, &'static str) {
    match topic {
        Topic::Assigned => ("a case was handed to you", "A colleague asks you to deal with it."),
        Topic::GoodsAsked => (
            "did the goods come?",
            "A colleague asks you about an invoice, which waits for your answer.",
        ),
        Topic::GoodsAnswered => {
            ("your question is answered", "Your colleague has said whether the goods came.")
        }
        Topic::RequestWaits => (
            "a request waits for a second person",
            "It is about a login, a passkey, the policy or a returned payment.",
        ),
        Topic::ChangeWaits => (
            "a supplier's change waits for approval",
            "The supplier has confirmed it. It needs an approver who did not call.",
        ),
        Topic::ChangeDenied => (
            "a supplier denied a change",
            "Someone else asked for it in their name. Nothing has been paid to it.",
        ),
        Topic::AccountChangedInErp => (
            "an account was changed in your ERP",
            "Find out who changed it, and pay it nothing meanwhile.",
        ),
        Topic::ErpCutOff => {
            ("your ERP can no longer be read", "An administrator must connect it again.")
        }
        Topic::InboxStopped => (
            "a mailbox can no longer be read",
            "No invoice comes in from it. Tell your administrator.",
        ),
        _ => (
            "a high-risk message is held",
            "Nothing has been paid. Do not answer it or call a number in it.",
        ),
    }
}
