//! IMAP, against a Dovecot that the test starts on loopback.

use std::{
    fs,
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    process::{Child, Command},
};

use tempfile::TempDir;
use tokio::net::TcpStream;
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

use super::{SecretFile, assert_one_is_held_as_oversized, cases, numbers, oversized_mail};
use crate::support::{Shell, Site, eventually, honest_mail};

struct Dovecot {
    home: TempDir,
    process: Child,
    plain_port: u16,
    tls_port: u16,
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

impl Dovecot {
    async fn start() -> Self {
        let home = TempDir::new().unwrap();
        let at = home.path().display().to_string();
        for folder in ["", "mail", "mail/new", "mail/cur", "mail/tmp"] {
            fs::create_dir_all(home.path().join(folder)).unwrap();
            fs::set_permissions(home.path().join(folder), PermissionsExt::from_mode(0o777))
                .unwrap();
        }
        let certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem \
            -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        output(Command::new("openssl").args(certificate.split(' ')).current_dir(&home));

        // Dovecot serves no mail as root.
        let me = output(Command::new("id").arg("-un"));
        let user = if me == "root" { "nobody" } else { &me };
        let group = output(Command::new("id").args(["-gn", user]));
        let ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [plain_port, tls_port] = ports.map(|port| port.local_addr().unwrap().port());
        let config = format!(
            "base_dir = {at}/run\nstate_dir = {at}/state\nlog_path = {at}/log
             auth_mechanisms = plain xoauth2
             protocols = imap\nlisten = 127.0.0.1\nfirst_valid_uid = 1
             default_login_user = {user}\ndefault_internal_user = {user}
             default_internal_group = {group}\nmail_location = maildir:{at}/mail
             ssl_cert = <{at}/cert.pem\nssl_key = <{at}/key.pem
             passdb {{\n driver = static\n args = password=s3cret\n}}
             userdb {{\n driver = static\n args = uid={user} gid={group} home={at}\n}}
             service anvil {{\n chroot =\n}}
             service imap-login {{\n chroot =
               inet_listener imap {{\n port = {plain_port}\n}}
               inet_listener imaps {{\n port = {tls_port}\n}}\n}}\n"
        );
        fs::write(home.path().join("config"), config).unwrap();
        let mut command = Command::new("/usr/sbin/dovecot");
        let process = command.args(["-F", "-c"]).arg(home.path().join("config")).spawn().unwrap();
        let dovecot = Self { home, process, plain_port, tls_port };
        eventually(async || TcpStream::connect(("127.0.0.1", plain_port)).await.ok()).await;
        dovecot
    }

    fn deliver(&self, name: &str, mail: Vec<u8>) {
        let [draft, new] =
            ["tmp", "new"].map(|it| self.home.path().join(format!("mail/{it}/{name}")));
        fs::write(&draft, mail).unwrap();
        fs::rename(draft, new).unwrap();
    }

    async fn site(&self, settings: &str) -> (Site, SecretFile) {
        let password = SecretFile::of("s3cret");
        let tables = format!(
            "[limits]\nmessage_megabytes = 1\n[inboxes]\npoll_seconds = 1\n[inboxes.imap]
             host = '127.0.0.1'\nusername = 'ap'\npassword = {password}\nsince = '2020-01-01'
             {settings}"
        );
        (Site::start(&tables).await, password)
    }
}

impl Drop for Dovecot {
    fn drop(&mut self) {
        let _ = Command::new("kill").arg(self.process.id().to_string()).status();
        let _ = self.process.wait();
    }
}

#[tokio::test]
#[ignore = "needs Dovecot and openssl"]
async fn mail_is_read_over_tls_and_left_unseen() {
    let dovecot = Dovecot::start().await;
    dovecot.deliver("1", oversized_mail());
    dovecot.deliver("2", honest_mail("INV-1001"));
    let trust = dovecot.home.path().join("cert.pem");
    let (site, _password) =
        dovecot.site(&format!("port = {}\nca_file = {trust:?}", dovecot.tls_port)).await;
    assert_one_is_held_as_oversized(&cases(&site, 2).await);

    dovecot.deliver("3", honest_mail("INV-2002"));
    assert_eq!(numbers(&cases(&site, 3).await), ["INV-1001", "INV-2002"]);
    assert_eq!(fs::read_dir(dovecot.home.path().join("mail/new")).unwrap().count(), 3);
}

#[tokio::test]
#[ignore = "needs Dovecot and openssl"]
async fn a_renumbered_folder_is_read_again_without_a_second_case() {
    let dovecot = Dovecot::start().await;
    dovecot.deliver("2", honest_mail("INV-1001"));
    let (site, _password) =
        dovecot.site(&format!("port = {}\nplain_text = true", dovecot.plain_port)).await;
    cases(&site, 1).await;

    // The new mail takes UID 1, which the cursor has passed.
    let mail = dovecot.home.path().join("mail");
    let rebuilt = dovecot.home.path().join("rebuilt");
    output(Command::new("cp").arg("-a").args([&mail, &rebuilt]));
    output(Command::new("sh").args(["-c", "rm -f dovecot*"]).current_dir(&rebuilt));
    fs::write(rebuilt.join("new/1"), honest_mail("INV-2002")).unwrap();
    fs::write(rebuilt.join("dovecot-uidlist"), "3 V77 N3\n1 :1\n2 :2\n").unwrap();
    fs::rename(&mail, dovecot.home.path().join("old")).unwrap();
    fs::rename(rebuilt, mail).unwrap();
    assert_eq!(numbers(&cases(&site, 2).await), ["INV-1001", "INV-2002"]);
}

#[tokio::test]
#[ignore = "needs Dovecot and openssl"]
async fn a_real_server_takes_our_xoauth2() {
    let (dovecot, accounts) = (Dovecot::start().await, MockServer::start().await);
    dovecot.deliver("1", honest_mail("INV-1001"));
    // This Dovecot compares a token with its one password.
    let grant = serde_json::json!({ "access_token": "s3cret", "expires_in": 3599 });
    let grant = ResponseTemplate::new(200).set_body_json(grant);
    Mock::given(path("/token")).respond_with(grant).mount(&accounts).await;
    let (secret, port, url) = (SecretFile::of("another"), dovecot.plain_port, accounts.uri());
    let site = Site::start(&format!(
        "[inboxes.imap]\nhost = '127.0.0.1'\nport = {port}\nplain_text = true\nusername = 'ap'
         since = '2020-01-01'\n[inboxes.imap.google]\nclient_id = 'app'\nlogin_url = '{url}'
         client_secret = {secret}\nrefresh_token = {secret}"
    ))
    .await;
    assert_eq!(numbers(&cases(&site, 1).await), ["INV-1001"]);
}

#[tokio::test]
async fn plain_text_to_another_machine_stops_the_start() {
    let tables = "[inboxes.imap]\nhost = 'mail.invalid'\nplain_text = true\nusername = 'ap'
                  password = { env = 'COUNTERSIGN_UNSET' }";
    let ran = Shell::new(tables).await.run("--data data serve --listen 127.0.0.1:0");
    ran.fails_with("inboxes.imap.plain_text");
}
