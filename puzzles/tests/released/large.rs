//! Sweeps on disk and across hosts.

use std::net::TcpListener;

use statewalk::{Error, Progress, RulesId, Search};

use crate::counters::Counters;

const _: fn(&Progress) -> Option<u64> = Progress::disk_bytes;

#[test]
fn a_work_folder() -> Result<(), Error> {
    let (counters, folder) = (Counters::new(3), tempfile::tempdir().unwrap());
    let search =
        |instance| Search::new().work_dir(folder.path(), instance).rules(RulesId::version(1));
    let begun = search("3").depth_limit(2).explore(&counters)?;
    assert_eq!((begun.layers(), begun.stats().resumed_at()), (&[1, 2, 3][..], None));

    let (space, farthest) = search("3").explore_farthest(&counters, 5)?;
    assert_eq!((space.layers(), farthest), (&[1, 2, 3, 4, 3, 2, 1][..], vec![[3, 3]]));
    assert!(space.stats().resumed_at().is_some() && space.stats().peak_disk_bytes().is_some());

    assert!(matches!(search("another").explore(&counters), Err(Error::WorkDir(_))));
    Ok(())
}

#[test]
fn hosts() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let count = Search::new().hosts([address], 0, "3").count(&Counters::new(3));
    if cfg!(feature = "cluster") {
        assert_eq!(count.unwrap().to_u128(), Some(20));
    } else {
        assert!(matches!(count, Err(Error::InvalidOption(_))));
    }
}
