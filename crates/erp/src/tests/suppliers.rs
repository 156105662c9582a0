use super::*;

#[test]
fn our_own_rows_make_one_record_for_each_supplier() {
    let export = suppliers(&["\
        vendor_id,name,trading_name,website,email,phone,country,tax_id,iban,sort_code,account_number,paypal\n\
        V1,Bru\u{308}ndle  Ltd,Brindle,HTTPS://www.Bründle.example/about,Ida <AR@mail.example>; ap@mail.example,+44 20 7946 0001,UK,gb 123 4567 89,,20-00-00,55779911,\n\
        V1,Bründle Ltd,,,ar@mail.example,,,,nl61 zzzz 0000 0043 21,,,Pay@mail.example\n"]);
    let accounts = ["uk:200000:55779911", DUTCH, "paypal:pay@mail.example"];
    let expected = Supplier {
        id: "V1".into(),
        name: "Bründle Ltd".into(),
        other_names: vec!["Brindle".into()],
        country: Some("GB".into()),
        tax_ids: vec!["GB123456789".into()],
        domains: vec!["xn--brndle-4ya.example".into()],
        emails: vec!["ar@mail.example".into(), "ap@mail.example".into()],
        phones: vec!["+44 20 7946 0001".into()],
        accounts: accounts.map(|account| account.parse().unwrap()).into(),
        ..Supplier::default()
    };
    assert_eq!(problems(&export), [""; 0]);
    assert_eq!(export.records, [expected]);
}

#[test]
fn damaged_cells_are_reported_by_row_and_not_stored() {
    let export = suppliers(&["\
        name;iban;routing_number;sort_code;account_number\n\
        A;;23456780;;55501234\nB;;123456780;;1,23E+11\nC;;123456780;;****1234\n\n\
        D;;;200000;779911\nE;;;;55501234\nF;NL62ZZZZ0000004321;;;\n"]);
    assert_eq!(
        accounts(&export),
        ["a, A", "b, B", "c, C", "d, D", "e, E", "f, F, NL62ZZZZ0000004321"]
    );
    let expected = [
        "row 2: `23456780` under `routing_number` has fewer than 9 digits",
        "row 3: `1,23E+11` under `account_number` was rounded",
        "row 4: `****1234` under `account_number` is masked",
        "row 6: `779911` under `account_number` has fewer than 8 digits",
        "row 7: `55501234` under `account_number` needs an IBAN",
        "row 8: `NL62ZZZZ0000004321` under `iban` fails its check digits",
    ];
    assert_eq!(export.problems.len(), expected.len());
    for (problem, start) in problems(&export).iter().zip(expected) {
        assert!(problem.starts_with(start), "{problem}");
    }
}

#[test]
fn a_number_format_never_changes_an_account() {
    let export = suppliers(&["vendor_id;name;routing_number;account_number\n\
        1.0;A;123456780.0;55501234.0\n2;B;123456780;555,012,345\n"]);
    assert_eq!(accounts(&export), ["1, A, aba:123456780:55501234", "2, B"]);
    assert!(problems(&export)[0].contains("formatted as a number"));
}

#[test]
fn bank_details_alone_are_refused() {
    let file = format!("vendor_id,iban\nV1,{DUTCH}\n");
    let refusal = read_suppliers(&[file.as_bytes()], &Options::default()).unwrap_err();
    assert!(refusal.0.contains("together with the list of suppliers"));
}

#[test]
fn one_companys_account_never_goes_to_another() {
    let export = suppliers(&[&format!(
        "vendor_id,name,iban\nV1,Brindle,\nV1,Orrin,{DUTCH}\n,,{GERMAN}\nV2,Pell, Sons,{GERMAN}\n"
    )]);
    assert_eq!(accounts(&export), ["V1, Brindle"]);
    assert_eq!(export.problems.iter().map(|it| it.row).collect::<Vec<_>>(), [3, 4, 5]);
}

#[test]
fn xeros_account_number_is_not_a_bank_account() {
    let export = suppliers(&["\
        *ContactName,AccountNumber,EmailAddress,POCountry,BankAccountNumber\n\
        Brindle Ltd.,20000011112222,,United Kingdom,20000055779911\n\
        Orrin Pty,,,Australia,062-000 1234567\nPell,20000011112222,,,\n"]);
    assert_eq!(export.system, "Xero");
    assert_eq!(
        accounts(&export),
        [
            "brindle-ltd, Brindle Ltd., uk:200000:55779911",
            "orrin-pty, Orrin Pty, bsb:062000:1234567",
            "pell, Pell"
        ]
    );
}

#[test]
fn a_quickbooks_report_is_read_between_its_title_and_its_footer() {
    let export = suppliers(&["\
        Quillon Inc\nVendor Contact List\n\nVendor,Phone Numbers,Email,Full Name,Address,Account #\n\
        Total Tools,Phone: (555) 010-0101 Fax: (555) 010-0102 Mobile: 555 010 0103,,Ida Moss,,55501234\n\n\
        \"Monday, Jan 04, 2027 09:00:00 AM GMT-8\"\n"]);
    assert_eq!(
        (export.system, accounts(&export)),
        ("QuickBooks", vec!["total-tools, Total Tools".into()])
    );
    assert_eq!(export.records[0].phones, ["(555) 010-0101", "555 010 0103"]);
    assert_eq!(problems(&export), [""; 0]);
}

#[test]
fn netsuites_bank_file_is_joined_by_name_in_either_order() {
    let list = "Internal ID,Vendor Name,Email,Primary Subsidiary\n17,Brindle Inc,,Quillon\n";
    let banks = "Vendor Name,Routing Number,Account Type,Bank Account Number,Bank Name\n\
                 BRINDLE INC.,123456780,Checking,55501234,First\nOrrin,123456780,Checking,55509999,First\n";
    for files in [[list, banks], [banks, list]] {
        let export = suppliers(&files);
        assert_eq!(accounts(&export), ["17, Brindle Inc, aba:123456780:55501234"]);
        assert!(problems(&export)[0].contains("belongs to no supplier"));
    }
}

#[test]
fn saps_four_tables_are_joined() {
    let export = suppliers(&[
        &format!("BANKS;BANKL;BANKN;IBAN\nDE;99999999;0000001234;{GERMAN}\n"),
        "ADDRNUMBER;SMTP_ADDR\n0000000077;ar@brindle.example\n",
        "LIFNR;BANKS;BANKL;BANKN;KOINH\n100017;DE;99999999;1234;\n100017;US;123456780;55501234;\n",
        "LIFNR;NAME1;NAME2;LAND1;ADRNR;LOEVM\n0000100017;Brindle;Werkzeuge GmbH;DE;77;X\n",
    ]);
    assert_eq!(problems(&export), [""; 0]);
    assert_eq!(accounts(&export), [format!("100017, Brindle, aba:123456780:55501234, {GERMAN}")]);
    let supplier = &export.records[0];
    assert_eq!(supplier.other_names, ["Brindle Werkzeuge GmbH"]);
    assert_eq!(supplier.emails, ["ar@brindle.example"]);
    assert!(supplier.blocked);
}

#[test]
fn business_centrals_bank_table_lends_the_supplier_no_name_or_phone() {
    let export = suppliers(&[
        "No.,Name,Phone No.,Blocked,Our Account No.\n10000,Brindle,020 7946 0001, ,99\n20000,Orrin,,Payment,\n",
        "Vendor No.,Code,Name,Phone No.,Bank Branch No.,Bank Account No.,IBAN\n10000,MAIN,First Bank,020 7946 0999,200000,55779911,\n",
    ]);
    assert_eq!(accounts(&export), ["10000, Brindle, uk:200000:55779911", "20000, Orrin"]);
    assert_eq!(export.records[0].phones, ["020 7946 0001"]);
    assert_eq!(export.records.iter().map(|it| it.blocked).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn sage_is_read_in_both_products() {
    let fifty = suppliers(&[
        "Account Reference,Account Name,Bank Sort Code,Bank Account No\nBRI01,Brindle,20-00-00,55779911\n",
    ]);
    assert_eq!(accounts(&fifty), ["BRI01, Brindle, uk:200000:55779911"]);
    let cloud =
        suppliers(&["Reference,Company Name,Main Contact Email\nB1,Brindle,ar@brindle.example\n"]);
    assert_eq!((cloud.system, cloud.records[0].emails.len()), ("Sage Accounting", 1));
}

#[test]
fn odoos_further_accounts_belong_to_the_row_above_if_trusted() {
    let export = suppliers(&[&format!(
        "name,country_id,bank_ids/acc_number,bank_ids/allow_out_payment\n\
         Brindle,Netherlands,{DUTCH},True\n,,{GERMAN},True\n,,CH0731998000000004711,False\nOrrin,,,\n"
    )]);
    assert_eq!(
        accounts(&export),
        [format!("brindle, Brindle, {DUTCH}, {GERMAN}"), "orrin, Orrin".into()]
    );
    assert!(problems(&export)[0].contains("not trusted"));
}

#[test]
fn datev_leaves_out_customers_and_expired_accounts() {
    let file = format!(
        "\"EXTF\";700;16;\"Debitoren/Kreditoren\"\r\n\
         Konto;Name (Adressatentyp Unternehmen);EU-Land;EU-USt-IdNr.;Bankleitzahl 1;Bankkonto-Nummer 1;IBAN 1;IBAN 2;Bankverb. 2 Gültig bis\r\n\
         10001;Kunde AG;;;;;;;\r\n70001;Müller & Söhne GmbH;DE;123456789;99999999;1234;{GERMAN};{DUTCH};31122020\r\n"
    );
    let export =
        read_suppliers(&[&encoding_rs::WINDOWS_1252.encode(&file).0], &Options::default()).unwrap();
    assert_eq!(accounts(&export), [format!("70001, Müller & Söhne GmbH, {GERMAN}")]);
    assert_eq!(export.records[0].tax_ids, ["DE123456789"]);
    assert!(problems(&export)[0].contains("expired"));
}

#[test]
fn other_headers_need_a_mapping() {
    let file = format!("Leverancier,Rekening\nBrindle,{DUTCH}\n");
    let read = |pairs: &[(&str, &str)]| {
        let mapping =
            pairs.iter().map(|&(column, header)| (column.into(), header.into())).collect();
        read_suppliers(&[file.as_bytes()], &Options { mapping, ..Options::default() })
    };
    let mapped = read(&[("name", "leverancier"), ("iban", "Rekening")]).unwrap();
    assert_eq!(accounts(&mapped), [format!("brindle, Brindle, {DUTCH}")]);
    for (pairs, reason) in [
        (&[][..], "row 1 has `Leverancier`, `Rekening`"),
        (&[("nom", "Leverancier")], "`nom` is not one of our columns"),
        (&[("name", "Leverancier"), ("iban", "Konto")], "no column is headed `Konto`"),
    ] {
        assert!(read(pairs).unwrap_err().0.contains(reason), "{reason}");
    }
}

#[test]
fn a_column_that_holds_something_and_is_not_known_is_named() {
    let export =
        suppliers(&[&format!("ContactName,AccountNumber,Fax,Pay to\nBrindle,C7,,{DUTCH}\n")]);
    assert_eq!(export.unknown_columns, ["`Pay to`"]);
}

#[test]
fn a_sort_code_that_became_a_date_is_left_out_with_the_cause() {
    let read = |code| suppliers(&[&format!("name,sort_code,account_number\nA,{code},55779911\n")]);
    for code in ["20/01/2009", "1/20/2009", "20/01/09", "20-Jan-09", "2009-01-20", "20.01.2009"] {
        let export = read(code);
        assert_eq!(accounts(&export), ["a, A"]);
        assert!(problems(&export)[0].contains("was taken for a date"), "{code}");
    }
    for code in ["20-01-09", "20.01.09", "20 01 09", "200109"] {
        assert_eq!(accounts(&read(code)), ["a, A, uk:200109:55779911"]);
    }
}

#[test]
fn an_address_keeps_its_parts_where_the_town_has_a_column() {
    let export =
        suppliers(&["name,street,postcode,city\nA,12 High Street,,Leeds\nB,1 Mill Lane,,\n"]);
    let [parted, whole] = &export.records[..] else { panic!("{:?}", export.records) };
    assert_eq!(parted.address.as_deref(), Some("12 High Street, Leeds"));
    let parts = parted.postal.as_ref().unwrap();
    assert_eq!((parts.street.as_deref(), parts.town.as_str()), (Some("12 High Street"), "Leeds"));
    assert_eq!((whole.address.as_deref(), &whole.postal), (Some("1 Mill Lane"), &None));
}

#[test]
fn a_word_beside_an_account_number_is_reported_and_never_joined_to_it() {
    let export = suppliers(&["\
        Payee Name,ABA Routing Number,sort_code,account_number\n\
        A,,20-00-00,55779913GBP\nB,123456780,,Checking 9481056132\nC,123456780,,9481056132\n"]);
    assert_eq!(accounts(&export), ["a, A", "b, B", "c, C, aba:123456780:9481056132"]);
    assert_eq!(export.problems.len(), 2);
}

#[test]
fn a_domestic_number_in_the_iban_column_is_read_only_where_its_check_digits_prove_it() {
    let export = suppliers(&["name,country,iban
Rib,,20041 01005 0500013M026 06
Ccc,ES,2100 0418 45 0200051332
Short,BE,539-0075470-34
Typo,ES,2100 0418 45 0200051333
Abroad,DE,539-0075470-34"]);
    let wanted = [
        "rib, Rib, FR1420041010050500013M02606",
        "ccc, Ccc, ES9121000418450200051332",
        "short, Short, BE68539007547034",
        "typo, Typo",
        "abroad, Abroad",
    ];
    assert_eq!((accounts(&export), export.problems.len()), (wanted.map(String::from).into(), 2));
}
