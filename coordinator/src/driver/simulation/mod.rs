//! The real driver, scheduler, store and learners in a seeded world with a virtual clock. Messages are lost, late and
//! repeated; workers die, freeze and misbehave; the disk fills, and the coordinator is stopped or killed.
//!
//! `SCHEDULES=100000`, or a range such as `SCHEDULES=17..18`, says which seeds to try.

mod study;
mod workers;
mod world;

use study::Study;
use world::{Tally, World};

#[test]
fn every_schedule_ends_with_the_results_of_a_quiet_run() {
    let seeds = std::env::var("SCHEDULES").unwrap_or_else(|_| "300".into());
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    let (seeds, study, mut tally) = (first.parse().unwrap()..end.parse().unwrap(), Study::new(), Tally::new());
    for seed in seeds.clone() {
        let tried = eciton_learn::contain(|| Ok(World::new(seed, &study).run()));
        for (what, count) in tried.unwrap_or_else(|cause| panic!("seed {seed}: {cause}")) {
            *tally.entry(what).or_default() += count;
        }
    }
    println!("{} schedules: {tally:#?}", seeds.end - seeds.start);
    assert!(seeds.count() < 300 || tally.len() == world::TALLIED && tally.values().all(|&count| count > 0));
}

#[test]
fn a_seed_gives_one_schedule() {
    let study = Study::new();
    for seed in 0..20 {
        assert_eq!(World::new(seed, &study).run(), World::new(seed, &study).run(), "seed {seed}");
    }
}
