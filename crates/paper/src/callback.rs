//! The callback sheet: whom to call, what to say, and the record that an insurer will ask for.

use countersign_domain::{account::Account, tools::documents::CallbackSheet};

use crate::{
    Heading,
    form::{Form, LARGE, Panel, STRONG, Tone},
    page::Page,
};

const ASK_ABOUT_A_CHANGE: &str = "“Did you send us this invoice or letter? Have your bank details \
    changed, and if so, since when?”";
const ASK_A_NEWCOMER: &str = "“We are setting you up as a supplier. Did you send us this invoice, \
    and who here placed the order?” Check the answer with that colleague.";

pub(crate) fn lay_out(heading: &Heading, sheet: &CallbackSheet) -> Page {
    let on_file = sheet.supplier_id.is_some();
    let supplier = sheet.supplier_name.as_deref().or(sheet.supplier_id.as_deref());
    let mut form = Form::new("Callback sheet", heading, supplier.unwrap_or("Not on file"));

    form.section("Whom to call");
    form.panels([number_to_call(sheet)]);

    form.section("What to say");
    form.steps(&[
        "Give your name and company, and ask for someone in finance, if possible a person you know.",
        if on_file { ASK_ABOUT_A_CHANGE } else { ASK_A_NEWCOMER },
        "“Please read me the account that we should pay, and the name that it is held in.” Let them \
         read it out. Do not read it to them: anyone can say yes.",
        "Write down what you hear, then compare it with the accounts below, digit by digit.",
        "If they offer another number, or offer to call you back, decline and dial again yourself.",
    ]);
    form.panels([
        accounts(Tone::Unverified, "Not verified: do not read out", &sheet.unverified_accounts),
        accounts(Tone::Verified, "Verified on file", &sheet.accounts_on_file),
    ]);

    form.section("Record of the call");
    form.blanks(["Caller", "Number dialled", "Where the number came from"]);
    form.blanks(["Who answered", "Their role", "Date and time"]);
    form.blanks(["The account that they read out", "Name of the account holder"]);
    form.choices([
        "Confirmed: every digit matches",
        "Denied or different: do not pay",
        "Not reached: keep it on hold",
    ]);
    form.blanks(["Second person (not the caller)", "Signature", "Date"]);
    form.notes();
    form.finish(
        "A call that you receive, an email reply or a signed form is not a callback. Enter the \
         outcome in Countersign: the account cannot be paid until it is verified there.",
    )
}

fn number_to_call(sheet: &CallbackSheet) -> Panel<'static> {
    if !sheet.phones_on_file.is_empty() {
        return Panel {
            tone: Tone::Verified,
            caption: "From the supplier’s file",
            style: if sheet.phones_on_file.len() == 1 { LARGE } else { STRONG },
            values: sheet.phones_on_file.clone(),
            remark: "Dial it yourself. Never use a number from the email or the invoice.",
        };
    }
    let lack = match sheet.supplier_id {
        Some(_) => "This supplier has no telephone number on file",
        None => "This supplier is not on file yet",
    };
    Panel {
        tone: Tone::Unverified,
        caption: "Find a number independently",
        style: STRONG,
        values: vec![lack.to_owned()],
        remark: "Take one from a signed contract, the colleague who placed the order, or an \
                 official register. Never use a number from the email, the invoice, or a site \
                 that they link to.",
    }
}

fn accounts<'a>(tone: Tone, caption: &'a str, accounts: &[Account]) -> Panel<'a> {
    let remark = match (tone, accounts.is_empty()) {
        (Tone::Unverified, false) => "Shown in this message.",
        (Tone::Unverified, true) => "The message shows no new account. Ask whether there is one.",
        (Tone::Verified, false) => "Ask whether it is still in use.",
        (Tone::Verified, true) => "No account is on file.",
    };
    Panel {
        tone,
        caption,
        style: STRONG,
        values: accounts.iter().map(Account::printed).collect(),
        remark,
    }
}
