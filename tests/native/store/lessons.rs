//! Each stop's words, held against its picture and against figures that are worked out here.

use super::browser::{Profile, Tab};
use crate::support::Lone;
use itertools::Itertools;
use std::fmt::Write;
use tilescope::internals::draw::{Shape, ViewOption};
use tilescope::internals::engine::Frame;
use tilescope::internals::index::StepNumber;
use tilescope::internals::lessons::Topic;
use tilescope::internals::store::{Direction, Effect, Go, LessonMove, Message, Mode};

struct Visit(Tab);

impl Visit {
    fn to(topic: Topic, variant: usize) -> Self {
        let mut tab = Tab::in_mode(Mode::Lesson, Profile::default(), None);
        tab.view(ViewOption::Size([1080.0, 760.0]));
        tab.act(Message::Turn(LessonMove::To(topic)));
        tab.act(Message::Turn(LessonMove::Try(variant)));
        Self(tab)
    }

    fn frame(&self) -> &Frame {
        &self.0.store.picture.as_ref().unwrap().frame
    }

    fn words(&self) -> String {
        self.frame().teaching.as_ref().expect("the stop has words").paragraphs.join(" ")
    }

    /// The picture's own text, and its caption.
    fn picture(&self) -> String {
        let shapes = self.frame().scene.layers.iter().flat_map(|layer| {
            layer.shapes.iter().chain(layer.actors.iter().flat_map(|actor| &actor.shapes))
        });
        let texts = shapes.filter_map(|shape| match shape {
            Shape::Text { text, .. } => Some(text),
            _ => None,
        });
        texts.chain([&self.frame().narration.what]).join(" | ")
    }

    fn between(&self, before: &str, after: &str) -> String {
        let words = self.words();
        let (_, rest) = words.split_once(before).unwrap_or_else(|| panic!("{before}: {words}"));
        rest.split_once(after).unwrap_or_else(|| panic!("{after}: {words}")).0.to_owned()
    }

    fn figure(&self, before: &str, after: &str) -> usize {
        self.between(before, after).replace(',', "").parse().unwrap()
    }

    fn keys(&self, before: &str, after: &str) -> Vec<u32> {
        self.between(before, after).split(", ").map(|key| key.parse().unwrap()).collect()
    }

    #[track_caller]
    fn says(&self, claim: &str) {
        assert!(self.words().contains(claim), "no \"{claim}\" in: {}", self.words());
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        assert!(self.picture().contains(text), "no \"{text}\" in: {}", self.picture());
    }

    /// The funnel labels its first stage "on each tile", and each later one as in "64 → 1".
    #[track_caller]
    fn shows_stages(&self, stages: usize) {
        self.shows("on each tile");
        assert_eq!(1 + self.picture().matches(" → ").count(), stages, "{}", self.picture());
    }

    /// How many tiles the picture's caption says are at work in the first step.
    fn first_tiles_at_work(mut self) -> usize {
        self.0.act(Message::Go(Go::To(StepNumber(1))));
        let (tiles, _) = self.frame().narration.what.split_once(" tile").unwrap();
        tiles.replace(',', "").parse().unwrap()
    }

    #[track_caller]
    fn says_and_shows(&self, claim: &str) {
        self.says(claim);
        self.shows(claim);
    }

    /// What the words give between two phrases is in the picture too, after `lead`.
    #[track_caller]
    fn shows_its(&self, before: &str, after: &str, lead: &str) {
        self.shows(&format!("{lead}{}", self.between(before, after)));
    }
}

#[test]
fn every_stop_has_its_words_and_its_panel() {
    let mut all = String::new();
    for &topic in Topic::ALL {
        let stop = topic.stop();
        assert_eq!(stop.question.is_some(), stop.variants.len() > 1, "{topic}");
        for (index, variant) in stop.variants.iter().enumerate() {
            let visit = Visit::to(topic, index);
            let store = &visit.0.store;
            assert!(store.problem().is_none() && store.alert.is_none(), "{topic}");
            assert_eq!(visit.frame().step, stop.step.min(store.last_step()));
            let scene = &visit.frame().scene;
            assert!(scene.panels.contains(&stop.panel) && !scene.is_cramped, "{topic}");
            let outcomes = &store.walk.as_ref().unwrap().outcomes;
            assert_eq!(outcomes[&index], store.outline().unwrap().headline);
            assert!(visit.0.profile.records.is_empty() && !visit.0.has_touched_history());
            // The search has tests of its own, and may find a better mapping tomorrow.
            if !variant.takes_advice {
                writeln!(all, "{topic}, {}: {}\n", variant.label, visit.words()).unwrap();
            }
        }
    }
    insta::assert_snapshot!(all);
}

#[test]
fn the_small_sum_is_as_told() {
    let tiles = Visit::to(Topic::Tiles, 0);
    tiles.says("4 tiles share a table of 8 rows and 4 columns");
    tiles.shows("Tile 3");

    Visit::to(Topic::Partials, 0).says("32 values have become 16 partials");
    let rows = Visit::to(Topic::Partials, 1);
    rows.says("8 finished sums and there is nothing to send");
    assert!(rows.0.store.outline().unwrap().steps.iter().all(|step| !step.is_exchange));

    Visit::to(Topic::Exchange, 0).says_and_shows("3 tiles send 48 bytes of partials to tile 0");

    let finish = Visit::to(Topic::Finish, 0);
    let sums = Tab::new().result().into_iter().map(|sum| sum as u32).collect_vec();
    assert_eq!(finish.keys("The sums are ", "."), sums);
    // The followed value is drawn after the others, so the sums need not come in order.
    sums.iter().for_each(|sum| finish.shows(&format!("| {sum} |")));
    finish.says("3 tiles wait");
}

#[test]
fn one_worker_comes_before_six() {
    Visit::to(Topic::Workers, 0).says("one worker is enough for all 4 columns");
    Visit::to(Topic::Workers, 1).says("Here 6 of them share the 24 columns");
}

#[test]
fn a_superstep_is_its_compute_its_sync_and_its_exchange() {
    let visit = Visit::to(Topic::Superstep, 0);
    let steps = &visit.0.store.outline().unwrap().steps;
    let compute = visit.figure("that is ≈", " of compute");
    let sync = visit.figure("of compute, ≈", " of sync");
    let exchange = visit.figure("of sync and ≈", " of exchange");
    assert_eq!([compute, sync + exchange], [1, 2].map(|step| steps[step].cycles.0 as usize));
    assert_eq!(visit.figure("which make ≈", " cycles"), compute + sync + exchange);
}

#[test]
fn the_binary_tree_halves_at_each_level_and_is_slower_than_one_exchange() {
    let [tree, flat] = [0, 1].map(|variant| Visit::to(Topic::BinaryTree, variant));
    let study = crate::support::planned(&crate::support::example("binary-tree"));
    let adding =
        study.only().routine.numbered_steps().filter(|(_, step)| !step.action.is_exchange());
    let adders = adding.map(|(number, _)| study.cost.step(number).unwrap().tiles_busy());
    assert_eq!(adders.collect_vec(), [4, 2, 1]);
    tree.says("takes 3 exchanges");
    flat.says("takes 1 exchange ");
    assert!(flat.figure(" and ≈", " cycles") < tree.figure(" and ≈", " cycles"));
}

#[test]
fn the_straggler_is_waited_for_until_the_rows_are_even() {
    let uneven = Visit::to(Topic::Straggler, 0);
    uneven.says("tile 2 holds 5,120 of 8,192 values");
    uneven.shows_its("adds for ", " cycles", "compute | ");
    uneven.shows_its("done in ", ", and", "compute | ");
    uneven.shows_its("waits for ", ".", "waiting | ");

    let even = Visit::to(Topic::Straggler, 1);
    even.says("each tile holds 2,048 values");
    let bar = format!("compute | {}", even.between("adds for ", " cycles"));
    assert_eq!(even.picture().matches(&bar).count(), 4, "{}", even.picture());
}

#[test]
fn one_more_tile_brings_a_third_stage() {
    for (variant, tiles, stages) in [(0, 64, 2), (1, 65, 3), (2, 208, 3)] {
        let visit = Visit::to(Topic::ThirdStage, variant);
        visit.says(&format!("on {tiles} tiles"));
        visit.says(&format!("{tiles} partials"));
        visit.shows(&format!("{tiles} | partials"));
        visit.says(&format!("has {stages} stages"));
        visit.shows_stages(stages);
        if stages == 3 {
            visit.shows(&format!("{} | partials", visit.between("down to ", " partials")));
        }
    }
    let small = Visit::to(Topic::MiddleStage, 0);
    small.says("limit to 8. Now 16 partials per output");
    small.says("4 tiles add at the same time. That leaves 4 partials");
    small.shows("4 tiles reduce");

    let chip = Visit::to(Topic::WholeChip, 0);
    chip.says("768 activations for each of 64 tokens. They are on 768 of the chip's 1,472 tiles");
    chip.says("12 partials");
    chip.shows("12 | partials");
    assert_eq!(chip.first_tiles_at_work(), 768);
}

#[test]
fn a_network_is_as_long_as_batchers_whatever_its_keys() {
    for variant in 0..3 {
        let visit = Visit::to(Topic::Network, variant);
        visit.says("8 keys take 24 comparisons");
        visit.says_and_shows("in 6 rounds");
    }
    for (variant, merges) in [(0, 3), (1, 4), (2, 10)] {
        let visit = Visit::to(Topic::Sorted, variant);
        visit.says(&format!("need {merges} merges"));
        visit.says_and_shows(&format!(" {} rounds", merges * (merges + 1) / 2));
        let halving = (1..merges).rev().map(|power| 1 << power).collect_vec();
        assert_eq!(visit.keys("compares keys ", " and then 1 apart"), halving);
    }
}

#[test]
fn a_merge_parts_opposite_runs_into_smaller_and_larger_keys() {
    let runs = Visit::to(Topic::Bitonic, 0);
    let first = runs.keys("they are ", " and");
    let second = runs.keys(&format!("{} and ", first.iter().join(", ")), ".");
    runs.says("fall and then rise");
    assert!(first.iter().rev().is_sorted() && second.is_sorted());
    runs.shows(&first.iter().chain(&second).join(" | "));

    for variant in 0..3 {
        let merge = Visit::to(Topic::Merge, variant);
        merge.says("4 places on");
        merge.shows("4 apart");
        let smaller = merge.keys("smaller keys, ", ", from");
        let larger = merge.keys("the larger, ", ".");
        assert!(smaller.iter().max() < larger.iter().min());
        merge.shows(&smaller.iter().chain(&larger).join(" | "));
        for half in [smaller, larger] {
            let rises = half.iter().circular_tuple_windows().map(|(a, b)| a < b).collect_vec();
            let turns = rises.iter().circular_tuple_windows().filter(|(a, b)| a != b).count();
            assert_eq!(turns, 2, "{half:?} is not bitonic");
        }
    }
}

#[test]
fn a_top_k_discards_only_what_cannot_win() {
    let visit = Visit::to(Topic::Discard, 0);
    visit.says("the largest 3 of 13 keys");
    let losers = visit.keys("This discards ", ", and");
    visit.shows(&format!("{} keys are discarded", losers.len()));
    assert_eq!(visit.figure("and only ", " keys"), 13 - losers.len());
    // The keys are 1 to 13.
    visit.says("has 4 winners above it");
    assert!(losers.iter().all(|loser| loser + 4 <= 13));

    let rounds = [(0, 64), (1, 64), (2, 128)].map(|(variant, run)| {
        let visit = Visit::to(Topic::Sampling, variant);
        visit.says(&format!("Runs have {run} keys"));
        let runs = 50_257_usize.div_ceil(run);
        assert_eq!(visit.figure("Then ", " merges"), runs.next_power_of_two().ilog2() as usize);
        visit.shows_its("That is ", " in all", "in ");
        visit.figure("That is ", " rounds")
    });
    assert!(rounds[0] == rounds[1] && rounds[1] < rounds[2]);
}

#[test]
fn the_order_in_memory_decides_how_many_partials_there_are() {
    let mapping = Visit::to(Topic::Mapping, 0);
    assert_eq!(mapping.figure("here ", " values"), 4 * 64 * 56 * 56);
    mapping.shows_its("go to ", ", up", "");
    let each = mapping.figure("up to ", " each");
    let holders = mapping.figure("go to ", " tiles");
    assert_eq!(holders, 802_816_usize.div_ceil(each));

    let channel_of: [fn(usize) -> usize; 2] = [|index| index / (56 * 56) % 64, |index| index % 64];
    for (variant, channel_of) in channel_of.into_iter().enumerate() {
        let visit = Visit::to(Topic::StorageOrder, variant);
        let partials = (0..802_816).map(|index| (index / each, channel_of(index))).unique().count();
        assert_eq!(visit.figure("which is ", " in all"), partials);
        let stages = visit.figure("plan has ", " stages");
        visit.shows_stages(stages);
        assert_eq!(visit.words().contains("every tile holds all 64"), partials == 64 * holders);
    }
}

#[test]
fn advice_gathers_a_softmax_on_fewer_tiles_and_is_faster() {
    let spread = Visit::to(Topic::Spread, 0);
    let steps = &spread.0.store.outline().unwrap().steps;
    let later: u64 = steps.iter().skip_while(|step| !step.is_exchange).map(|it| it.cycles.0).sum();
    assert_eq!(spread.figure("then takes ≈", " cycles"), later as usize);
    assert!(later as usize > 10 * spread.figure("their own values in ≈", " cycles"));

    let [before, after] = [0, 1].map(|variant| Visit::to(Topic::Advice, variant));
    for (lead, unit) in [("this mapping ", " tiles"), ("takes ≈", " cycles")] {
        assert!(2 * after.figure(lead, unit) < before.figure(lead, unit));
    }
    for visit in [before, after] {
        let stages = visit.figure("plan has ", " stages");
        visit.shows_stages(stages);
        let steps = &visit.0.store.outline().unwrap().steps;
        let cycles: u64 = steps.iter().map(|step| step.cycles.0).sum();
        assert_eq!(visit.figure("takes ≈", " cycles"), cycles as usize);
        assert_eq!(visit.figure("this mapping ", " tiles"), visit.first_tiles_at_work());
    }
}

#[test]
fn paging_visits_every_stop_and_then_leaves() {
    let Visit(mut tab) = Visit::to(Topic::Tiles, 0);
    let mut effects = Vec::new();
    for _ in Topic::ALL {
        effects.extend(tab.store.update(Message::Turn(LessonMove::Page(Direction::Forward))));
    }
    effects.retain(|effect| matches!(effect, Effect::NameStop(_) | Effect::LeaveLesson));
    let named = Topic::ALL[1..].iter().map(|&topic| Effect::NameStop(Some(topic)));
    assert_eq!(effects, named.chain([Effect::LeaveLesson]).collect_vec());
}

#[test]
fn leaving_a_stop_ends_its_search() {
    let Visit(mut tab) = Visit::to(Topic::Advice, 0);
    tab.send(Message::Turn(LessonMove::Try(1)));
    tab.act(Message::Turn(LessonMove::To(Topic::Spread)));
    tab.answer_late();
    tab.settle();
    assert_eq!(Visit(tab).words(), Visit::to(Topic::Spread, 0).words());
}

#[test]
fn the_small_softmax_is_as_told() {
    Visit::to(Topic::Softmax, 0).says("The first row here is 3, 5, 4, 2, 1, 4, 2, 0.");
    Visit::to(Topic::RowMaximum, 0).says("the maximum is 5.");
    let sending = Visit::to(Topic::SendBack, 0);
    sending.says("8 bytes are sent, and 24 bytes arrive");
    sending.shows("one sends to 3");

    // The first row's exponentials add up to 1.9957 times the largest.
    Visit::to(Topic::Softmax, 0).shows("0.501");
    Visit::to(Topic::Overflow, 0).says("≈0.501");
    let unstable = Visit::to(Topic::Overflow, 1);
    unstable.says("8 are now NaN");
    unstable.shows("NaN");
}
