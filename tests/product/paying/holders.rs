//! An account that is in another's name, such as a factor's.

use countersign_ledger::{Rail, human::CallbackReport, people::Role};

use super::{check_run::passes, file_of, release, sign};
use crate::support::{
    NAME_PHONE, NAME_SENDER, NOT_ON_FILE, ON_FILE, Site, confirmed_on, invoice, mail,
};

const FACTOR: &str = "Weir Receivables AG";

#[tokio::test]
async fn a_factors_account_goes_to_the_bank_under_the_factors_name() {
    let site = Site::start("").await;
    let (rita, ada) =
        (site.person("rita", Role::Reviewer).await, site.person("ada", Role::Approver).await);
    let case = site.investigate(mail(NAME_SENDER, &invoice("INV-1", NOT_ON_FILE))).await.id.clone();
    let call = CallbackReport { holder: FACTOR.into(), ..confirmed_on(NAME_PHONE) };
    let change = rita.call_back_case(&site.seen(&case).await, &call).await.unwrap();
    ada.second_change(&change.id, None).await.unwrap();
    sign(&site, &ada, &case).await.unwrap();

    let line = |account| format!("payee,iban,amount\nWEIR RECEIVABLES,{account},1250.00");
    assert_eq!(passes(&site, &line(ON_FILE)).await, [false]);
    assert_eq!(passes(&site, &line(NOT_ON_FILE)).await, [true]);

    let file = file_of(&site, &release(&ada, &case, Rail::Pain001).await.unwrap()).await;
    assert!(file.contains(&format!("<Nm>{FACTOR}</Nm>")) && !file.contains("Name Tools"), "{file}");
}

#[test]
fn an_export_names_a_holder_where_that_is_someone_else() {
    let export = format!(
        "vendor_id,name,iban,account holder\nV1,Name Tools Ltd,{ON_FILE},NAME TOOLS LIMITED\nV1,Name Tools Ltd,{NOT_ON_FILE},{FACTOR}"
    );
    let read = countersign_erp::read_suppliers(&[export.as_bytes()], &Default::default()).unwrap();
    let supplier = &read.records[0];
    let payees = supplier.accounts.iter().map(|account| supplier.payee_of(account));
    assert_eq!(Vec::from_iter(payees), ["Name Tools Ltd", FACTOR]);
}
