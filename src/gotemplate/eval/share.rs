//! Lets idle threads take over the end of a long loop.
//!
//! The loop's own thread works from the front, exactly as it would alone. Helpers work from the back,
//! each on a copy of the variables and on a [branch](Host::branch) of the host. Their work counts only
//! if nobody failed or did anything whose order matters; otherwise the loop's own thread does it again.

use super::failure::Evaluated;
use super::loops::Items;
use super::machine::{Frame, Machine, Role};
use super::portable::Portable;
use crate::gotemplate::code::Loop;
use crate::gotemplate::{Host, Library, Template};
use std::mem::replace;
use std::ops::Range;
use std::sync::Mutex;

/// The steps after which a loop is worth sharing. Its variables may take as many to copy.
pub const WORTH_SHARING: u64 = 20_000;
/// A helper takes this fraction of what is left, so that the last pieces are small.
const SHARES: usize = 16;
/// More threads than these join in through the loops inside.
const MOST_HELPERS: usize = 7;

/// All that helpers need, and what they have done.
struct Offer<'o, 'a, O, H> {
    template: &'a Template,
    range: &'o Loop,
    definitions: Vec<(&'a Template, usize)>,
    variables: Vec<Portable<O>>,
    collection: Portable<O>,
    steps_left: u64,
    /// The positions that no thread has taken yet.
    open: Mutex<Range<usize>>,
    /// `None` once a helper has failed.
    pieces: Mutex<Option<Vec<Piece<H>>>>,
}

/// What came of some rounds of the loop.
struct Piece<H> {
    first: usize,
    text: String,
    host: H,
    steps: u64,
    effects: u64,
}

impl<O, H> Offer<'_, '_, O, H> {
    fn take_first(&self) -> Option<usize> {
        self.open.lock().unwrap().next()
    }

    fn take_last(&self) -> Option<Range<usize>> {
        let mut open = self.open.lock().unwrap();
        let start = open.end - open.len().div_ceil(SHARES);
        Some(start..replace(&mut open.end, start)).filter(|taken| !taken.is_empty())
    }

    fn close(&self) {
        *self.open.lock().unwrap() = 0..0;
    }
}

impl<'a, H: Host<'a>, L: Library<'a, H>> Machine<'_, 'a, H, L> {
    /// Runs as many of the rounds in `left` as it can with help, and leaves the others there.
    pub fn share(
        &mut self,
        frame: &Frame<'_, 'a, H::Object>,
        range: &Loop,
        items: &Items<'a, H::Object>,
        left: &mut Range<usize>,
    ) -> Evaluated<()> {
        let helpers = (rayon_core::current_num_threads().min(left.len()) - 1).min(MOST_HELPERS);
        let hosts: Vec<H> = (0..helpers).map_while(|_| self.host.branch()).collect();
        if hosts.is_empty() {
            return Ok(());
        }
        let Some(offer) = &self.offer(frame, range, items, left.clone()) else { return Ok(()) };

        let (ordered, new_library) = (self.effects.ordered, self.new_library);
        rayon_core::in_place_scope(|scope| -> Evaluated<()> {
            for host in hosts {
                scope.spawn(move |_| help(offer, host, new_library));
            }
            let mut work = || {
                while self.effects.ordered == ordered && offer.take_first().is_some() {
                    left.start += 1;
                    self.run_round(frame, range, items, left.start - 1)?;
                }
                Ok(())
            };
            let done = work();
            offer.close();
            done
        })?;

        let pieces = offer.pieces.lock().unwrap().take();
        let Some(mut pieces) = pieces.filter(|_| self.effects.ordered == ordered) else {
            return self.work_alone(frame, range);
        };
        pieces.sort_by_key(|piece| piece.first);
        for piece in pieces {
            self.out.push_str(&piece.text);
            self.host.merge(piece.host);
            self.budget.count(piece.steps as usize);
            self.effects.all += piece.effects;
            self.check_limits(frame, range.at)?;
        }
        left.start = left.end;
        Ok(())
    }

    /// `None` if a value cannot be copied.
    fn offer<'o>(
        &self,
        frame: &Frame<'o, 'a, H::Object>,
        range: &'o Loop,
        items: &Items<'a, H::Object>,
        open: Range<usize>,
    ) -> Option<Offer<'o, 'a, H::Object, H>> {
        let mut allowance = WORTH_SHARING as usize;
        let mut copy = |value| Portable::new(value, &mut allowance);
        Some(Offer {
            collection: copy(&items.collection)?,
            variables: (self.stack[frame.base..frame.place(range.rounds.dot)].iter())
                .map(copy)
                .collect::<Option<_>>()?,
            template: frame.unit.template,
            range,
            definitions: self.definitions(),
            steps_left: self.budget.steps_left(),
            open: Mutex::new(open),
            pieces: Mutex::new(Some(Vec::new())),
        })
    }

    /// After help has come to nothing. A helper gives up too, so that nothing is tried a third time.
    fn work_alone(&mut self, frame: &Frame<'_, 'a, H::Object>, range: &Loop) -> Evaluated<()> {
        match replace(&mut self.role, Role::Alone) {
            Role::Helper => Err(frame.refusal(range.at, Role::GIVING_UP)),
            _ => Ok(()),
        }
    }
}

fn help<'a, H: Host<'a>, L: Library<'a, H>>(
    offer: &Offer<'_, 'a, H::Object, H>,
    mut host: H,
    new_library: &(dyn Fn() -> L + Sync),
) {
    let Some(first) = offer.take_last() else { return };
    let mut machine = Machine::new(&mut host, new_library, offer.steps_left, Role::Helper);
    let unit = machine.resume(offer.template, &offer.definitions);
    machine.stack.grow(offer.template.body.slots);
    for (place, variable) in machine.stack.iter_mut().zip(&offer.variables) {
        *place = variable.value();
    }
    let frame = Frame { unit: &unit, base: 0 };
    let items = Items::new(offer.collection.value(), machine.host);

    for rounds in std::iter::successors(Some(first), |_| offer.take_last()) {
        let (text, steps, effects) =
            (machine.out.len(), machine.budget.steps(), machine.effects.all);
        let is_done =
            rounds.clone().all(|at| machine.run_round(&frame, offer.range, &items, at).is_ok());
        let fresh = machine.host.branch();
        let mut pieces = offer.pieces.lock().unwrap();
        let (true, Some(kept), Some(fresh)) = (is_done, pieces.as_mut(), fresh) else {
            *pieces = None;
            return offer.close();
        };
        kept.push(Piece {
            first: rounds.start,
            text: machine.out[text..].to_owned(),
            host: replace(machine.host, fresh),
            steps: machine.budget.steps() - steps,
            effects: machine.effects.all - effects,
        });
    }
}
