use super::*;
use crate::testing::{AMERICAN, DUTCH};

const OURS: &str = "DE73999999990000001234";

fn items(file: &str) -> Vec<Item> {
    read(file.as_bytes()).unwrap().items
}

fn statement(entries: &str) -> String {
    format!(
        "<Document><BkToCstmrStmt><Stmt><Acct><Id><IBAN>{OURS}</IBAN></Id></Acct>{entries}</Stmt></BkToCstmrStmt></Document>"
    )
}

fn entry(direction: &str, head: &str, details: &str) -> String {
    format!(
        "<Ntry><Amt Ccy='EUR'>90.00</Amt><CdtDbtInd>{direction}</CdtDbtInd><Sts>BOOK</Sts>{head}<NtryDtls>{details}</NtryDtls></Ntry>"
    )
}

fn code(family: &str, subfamily: &str) -> String {
    format!(
        "<BkTxCd><Domn><Fmly><Cd>{family}</Cd><SubFmlyCd>{subfamily}</SubFmlyCd></Fmly></Domn></BkTxCd>"
    )
}

#[test]
fn a_return_is_known_by_any_of_its_marks() {
    let from_payee = format!(
        "<RltdPties><DbtrAcct><Id><IBAN>{DUTCH}</IBAN></Id></DbtrAcct><CdtrAcct><Id><IBAN>{OURS}</IBAN></Id></CdtrAcct></RltdPties>"
    );
    let closed = "<RtrInf><Rsn><Cd>AC04</Cd></Rsn></RtrInf>";
    for (head, more, said) in [
        ("<RvslInd>true</RvslInd>".to_owned(), "", "No reason is given"),
        (code("ICDT", "ARET"), "", "No reason is given"),
        (code("RCDT", "ESCT"), closed, "The account is closed (AC04)"),
    ] {
        let found = items(&statement(&entry(
            "CRDT",
            &head,
            &format!("<TxDtls>{from_payee}{more}</TxDtls>"),
        )));
        let [Item { about, news: News::Returned(reason) }] = &found[..] else {
            panic!("{found:?}")
        };
        assert_eq!((reason.to_string().as_str(), &about.account), (said, &DUTCH.parse().ok()));
    }
}

#[test]
fn what_is_no_booked_transfer_of_ours_is_passed_over() {
    let entries = [
        entry("CRDT", &code("RCDT", "ESCT"), ""),
        entry("DBIT", &code("RDDT", "ESDD"), ""),
        entry("DBIT", &code("CCRD", "POSD"), ""),
        entry("DBIT", &code("ICDT", "SALA"), ""),
        entry("DBIT", "", "<TxDtls><RtrInf><Rsn><Cd>MD06</Cd></Rsn></RtrInf></TxDtls>"),
        entry("CRDT", &code("RDDT", "ESDD"), "<TxDtls><RtrInf/></TxDtls>"),
        entry("DBIT", "", "").replace("BOOK", "<Cd>PDNG</Cd>"),
    ];
    let reply = read(statement(&entries.concat()).as_bytes()).unwrap();
    assert_eq!((reply.items, reply.passed_over), (vec![], entries.len()));
}

#[test]
fn each_transfer_of_an_entry_has_the_amount_that_was_ordered() {
    let details = "<TxDtls><Refs><EndToEndId>A-1</EndToEndId></Refs><Amt Ccy='EUR'>60.00</Amt>\
        <AmtDtls><InstdAmt><Amt Ccy='USD'>70.00</Amt></InstdAmt></AmtDtls></TxDtls>\
        <TxDtls><Refs><EndToEndId>NOTPROVIDED</EndToEndId></Refs></TxDtls>";
    let found = items(&statement(&entry("DBIT", "", details)));
    let told = found.iter().map(|it| (it.about.end_to_end_id.as_deref(), it.about.amount));
    assert_eq!(Vec::from_iter(told), [(Some("A-1"), Some(70.into())), (None, None)]);
}

#[test]
fn a_payment_is_refused_though_its_file_is_accepted() {
    let found = items(
        "<Document><CstmrPmtStsRpt><OrgnlGrpInfAndSts><OrgnlMsgId>R</OrgnlMsgId><GrpSts>ACTC</GrpSts>\
         </OrgnlGrpInfAndSts><OrgnlPmtInfAndSts><PmtInfSts>PART</PmtInfSts><TxInfAndSts><TxSts>RJCT</TxSts>\
         <StsRsnInf><Rsn><Cd>NARR</Cd></Rsn><AddtlInf>Ask us.</AddtlInf></StsRsnInf></TxInfAndSts>\
         </OrgnlPmtInfAndSts></CstmrPmtStsRpt></Document>",
    );
    let reason = Reason { code: Some("NARR".into()), remark: Some("Ask us.".into()) };
    assert_eq!(reason.to_string(), "Ask us (NARR)");
    assert_eq!(
        Vec::from_iter(found.into_iter().map(|it| (it.about.scope, it.news))),
        [(Scope::Transfer, News::Refused(reason)), (Scope::Rest { count: None }, News::Accepted)]
    );
}

fn ach(transaction: &str, addenda: &str) -> String {
    let entry = format!(
        "6{transaction}987654320{:<17}0000012000{:<15}BRINDLE TOOLS",
        "55501234", "INV-4711"
    );
    format!("101{:31}094\n{entry}\n{addenda}\n9000001\n", "")
}

#[test]
fn a_nacha_reply_names_the_payees_bank_and_not_ours() {
    let addenda = |code: &str, data: &str| format!("{code}987654320000001      12345678{data}");
    let returned = items(&ach("21", &addenda("799R02", ""))).remove(0);
    assert_eq!(returned.about.account, AMERICAN.parse().ok());
    assert!(matches!(returned.news, News::Returned(reason) if reason.cause() == Cause::Account));

    for (code, data, new) in [
        ("798C01", "777888", Some("aba:123456780:777888")),
        ("798C02", "987654320", Some("aba:987654320:55501234")),
        ("798C03", "987654320   777888", Some("aba:987654320:777888")),
        ("798C05", "32", None),
    ] {
        let news = items(&ach("21", &addenda(code, data))).remove(0).news;
        let News::Correction { account, .. } = news else { panic!("{news:?}") };
        assert_eq!(account.map(String::from).as_deref(), new);
    }
    assert_eq!(items(&ach("26", &addenda("799R01", ""))), []);
}

#[test]
fn any_other_file_is_refused() {
    let addenda = "799R02987654320000001      12345678";
    for (file, why) in [
        ("<Invoice/>".to_owned(), "not a camt.053"),
        ("payee,amount".into(), "not a camt.053"),
        (statement("<Ntry/>"), "entry 1 lacks"),
        (statement(&entry("DBIT", "", "").repeat(MOST_ITEMS + 1)), "shorter period"),
        (ach("22", "705"), "no returns"),
        (ach("21", addenda).replace("9000001\n", ""), "cut short"),
    ] {
        assert!(read(file.as_bytes()).unwrap_err().0.contains(why), "{why}");
    }
}
