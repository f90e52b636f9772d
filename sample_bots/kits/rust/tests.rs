//! Tests of your strategy. README.md has the command that runs them.

use crate::strategy::{bid, play};
use crate::{bid_request, play_request};

#[test]
fn bids_its_aces() {
    let request = bid_request("2C 5C 9C AC 3D 7D AD 4H 6H 8H 2S 3S 4S");
    assert_eq!(bid(&request), 2);
}

#[test]
fn wins_as_cheaply_as_it_can() {
    let request = play_request("2H JH KH AS", "9H");
    assert_eq!(play(&request).to_string(), "JH");
}
