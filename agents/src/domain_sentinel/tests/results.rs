use countersign_domain::host::Host;

use crate::{
    domain_sentinel::authentication::{Outcome::*, outcome, trusted_header},
    prelude::*,
    testing::mail,
};

#[test]
fn results_are_read_as_servers_write_them() {
    for (header, expected) in [
        ("mx; dkim=pass header.i=@mail.brindle.com; spf=fail (a=b; c) smtp.mailfrom=x.net", Passed),
        ("mx; spf=pass smtp.mailfrom=\"a b\"@brindle.com", Passed),
        ("mx; spf=pass smtp.mailfrom=evil.net; dkim=pass header.d=evil.net", Unknown),
        (
            "mx; spf=pass smtp.mailfrom=evil.net; DMARC = FAIL (p=none) header.from=brindle.com",
            Failed,
        ),
        ("mx; dmarc=pass header.from=evil.net", Unknown),
        ("mx; spf=fail smtp.mailfrom=brindle.com; dkim=none; dmarc=none", Unknown),
        ("mx; dmarc=temperror header.from=brindle.com", Unknown),
        ("mx; arc=pass; dmarc=fail header.from=brindle.com", Unknown),
        ("mx; spf=none (x (y); dmarc=pass) smtp.mailfrom=\"; dmarc=pass \"@evil.net", Unknown),
        ("mx; spf=none smtp.mailfrom=\"(\"@evil.net; dmarc=fail header.from=brindle.com", Failed),
        (
            "spf=none; dkim=none header.d=none;dmarc=bestguesspass action=none;compauth=pass;",
            Unknown,
        ),
        ("spf=fail; dmarc=none header.from=brindle.com;compauth=fail reason=001", Unknown),
        (
            "spf=fail; buyer.com; dmarc=none header.from=brindle.com;compauth=fail reason=601",
            Failed,
        ),
        ("dmarc=fail action=none header.from=brindle.com;compauth=pass reason=130", Unknown),
    ] {
        assert_eq!(outcome(header, &Host::parse("brindle.com").unwrap()), expected, "{header}");
    }
}

#[test]
fn only_the_topmost_trusted_header_counts() {
    let chosen = |trusted: &str, values: &[&str]| {
        let headers: Vec<_> = values.iter().map(|it| ("Authentication-Results", *it)).collect();
        let mail = mail(&headers, "");
        let header = trusted_header(&mail, &[trusted.to_owned()]);
        header.and_then(|header| values.iter().position(|value| *value == header.text))
    };
    let three =
        ["mx.evil.net; dmarc=pass", "MX.Buyer.com 1; dmarc=fail", "mx.buyer.com; dmarc=pass"];
    assert_eq!(chosen("mx.buyer.com", &three), Some(1));
    assert_eq!(chosen("mx.buyer.com", &["mx.buyer.com.evil.net; dmarc=pass"]), None);
    assert_eq!(chosen("mx.buyer.com", &["spf=pass; dmarc=pass"]), None);
    assert_eq!(chosen("microsoft365", &["spf=fail; dmarc=fail", "spf=pass"]), Some(0));
    assert_eq!(chosen("microsoft365", &["mx.other.net; spf=fail", "spf=pass"]), None);
    assert_eq!(chosen("microsoft365", &["microsoft365; dmarc=pass"]), None);
}
