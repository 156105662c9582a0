use std::time::Duration;

use super::*;
use crate::Store;

/// A transaction in which a job is queued for each of these, a second after the one before.
async fn queued(store: &Store, originals: &[&str]) -> Writer {
    let mut writer = store.write().await.unwrap();
    for original in originals {
        store.clock().advance(SignedDuration::from_secs(1));
        let arrival = Arrival::new(original.as_bytes(), Channel::Api, writer.now());
        writer.accept(&arrival, "token:scanner").await.unwrap();
    }
    writer
}

fn outlive_leases(store: &Store) {
    store.clock().advance(SignedDuration::from_mins(1));
}

#[tokio::test]
async fn copies_that_are_accepted_together_get_one_job() {
    let (store, _) = Store::throwaway().await.unwrap();
    let mut writer = queued(&store, &["known"]).await;
    let arrivals = ["new", "known", "new", "other"]
        .map(|original| Arrival::new(original.as_bytes(), Channel::Api, writer.now()));
    let are_new = writer.accept_all(&arrivals.each_ref().map(|it| (it, "token:scanner"))).await;
    assert_eq!(are_new.unwrap(), [true, false, false, true]);
    assert_eq!(writer.lease(9, &[]).await.unwrap().len(), 3);
}

#[tokio::test]
async fn a_sender_can_be_passed_over() {
    let (store, _) = Store::throwaway().await.unwrap();
    let originals = [
        "From: Ann <Ann@heavy.example>\r\n\r\nOne",
        "From: ann@heavy.example\r\n\r\nTwo",
        "From: bob@heavy.example\r\n\r\nThree",
        "%PDF-1.7",
    ];
    let mut writer = queued(&store, &originals).await;
    let jobs = writer.lease(2, &["ann@heavy.example".into()]).await.unwrap();
    let senders: Vec<_> = jobs.iter().map(|job| job.sender.as_str()).collect();
    assert_eq!(senders, ["bob@heavy.example", "token:scanner"]);
    assert_eq!(writer.lease(9, &[]).await.unwrap().len(), 2);
}

#[tokio::test]
async fn jobs_that_were_interrupted_twice_are_taken_singly_and_the_others_gain_no_blame() {
    let (store, _) = Store::throwaway().await.unwrap();
    let mut writer = queued(&store, &["first", "second"]).await;
    for _ in 0..2 {
        assert!(writer.lease_suspect().await.unwrap().is_none());
        assert_eq!(writer.lease(9, &[]).await.unwrap().len(), 2);
        outlive_leases(&store);
    }
    assert!(writer.lease(9, &[]).await.unwrap().is_empty());
    for interruptions in 2..5 {
        outlive_leases(&store);
        assert_eq!(writer.lease_suspect().await.unwrap().unwrap().interruptions, interruptions);
    }
    assert_eq!(writer.lease_suspect().await.unwrap().unwrap().interruptions, 2);
}

#[tokio::test]
async fn a_job_that_is_handed_back_was_attempted_but_not_interrupted() {
    let (store, _) = Store::throwaway().await.unwrap();
    let mut writer = queued(&store, &["only"]).await;
    for attempts in 1..5 {
        let job = writer.lease(9, &[]).await.unwrap().remove(0);
        assert_eq!((job.attempts, job.interruptions), (attempts, 0));
        writer.hand_back(&[job.message_id], Duration::ZERO).await.unwrap();
    }
}

#[tokio::test]
async fn what_a_clock_that_was_ahead_queued_or_leased_is_taken_up_and_ages() {
    let (store, _) = Store::throwaway().await.unwrap();
    store.clock().advance(SignedDuration::from_hours(24));
    let mut writer = queued(&store, &["leased", "only queued"]).await;
    writer.lease(1, &[]).await.unwrap();
    store.clock().advance(SignedDuration::from_hours(-24));

    for message_id in writer.stranded_jobs().await.unwrap() {
        writer.queue_again(&message_id).await.unwrap();
    }
    assert!(writer.stranded_jobs().await.unwrap().is_empty());
    assert_eq!(writer.lease(9, &[]).await.unwrap().len(), 2);
    store.clock().advance(SignedDuration::from_hours(1));
    assert_eq!(writer.backlog_age().await.unwrap().as_hours(), 1);
}
