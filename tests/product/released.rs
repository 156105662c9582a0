//! What a released version stored must open, whole, in every later one.
//!
//! Each folder of `tests/stores` is a backup that one version wrote, and is never changed. Its
//! key protects nothing else.

use std::{fs, path::Path};

use countersign::{
    config::Config,
    payments::{Review, RunFile},
    people::User,
    store::{Location, SQLITE_FILE, Store, cases::CaseFilter, records::Listing},
};

#[tokio::test]
async fn every_released_store_opens_whole() {
    let stores = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stores");
    for released in fs::read_dir(stores).unwrap() {
        let (released, copy) = (released.unwrap().path(), tempfile::tempdir().unwrap());
        fs::copy(released.join("snapshot.sqlite"), copy.path().join(SQLITE_FILE)).unwrap();
        fs::copy(released.join("console.key"), copy.path().join("console.key")).unwrap();
        let location = Location { directory: copy.path().into(), postgres: None };
        let store = Store::open(&location).await.unwrap();
        assert!(store.verify_log(None).await.unwrap().unwrap() > 0);

        let mut reader = store.read().await.unwrap();
        assert!(!reader.suppliers("", None, 100).await.unwrap().is_empty());
        assert!(!reader.list::<User>(Listing::default()).await.unwrap().is_empty());
        let files: Vec<RunFile> = reader.list(Listing::default()).await.unwrap();
        let (key, mut paid) = (store.keys().unwrap().public(), 0);
        for case in reader.cases(&CaseFilter::default(), 100).await.unwrap() {
            let review = Review::of(&mut reader, &Config::default(), &case.id).await.unwrap();
            assert!(reader.transcript(&case.id).await.unwrap().is_some());
            assert!(reader.arrival(&review.dossier.message_id).await.unwrap().is_some());
            assert!(review.signatures.iter().all(|signature| signature.is_genuine(&key)));
            // Finding the payment shows that its key is still the one that stops a second.
            if let Some(payment) = review.payment {
                assert!(files.iter().any(|file| file.text.contains(&payment.end_to_end_id)));
                paid += 1;
            }
        }
        assert!(paid > 0, "{}", released.display());
    }
}
