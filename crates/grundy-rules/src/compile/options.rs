//! The game itself: its arguments, positions and their sums, and what becomes of an option.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value as Word};

use super::emit::RAISES;
use super::statements::Ways;
use super::val::{Closure, Part, Source, Val};
use super::{Compiler, Live, MAX_LEVELS, Ty};
use crate::interpret::may_be_a_game;
use crate::key;
use crate::runtime::helpers::{self, NODE};
use crate::runtime::{Exit, Site};
use crate::sink::{Goal, Layout, Mode, known_bit};

impl Compiler<'_> {
    pub fn game(&mut self, [arguments, flags, layouts]: [Word; 3]) {
        self.flags = Some(flags);
        for (table, axes) in self.facts.tables.clone() {
            let places = (0..axes).flat_map(|axis| {
                [offset_of!(Layout, lows), offset_of!(Layout, extents)].map(|field| field + 8 * axis)
            });
            let places = [offset_of!(Layout, address)].into_iter().chain(places);
            let words =
                places.map(|place| self.load(layouts, (table * size_of::<Layout>() + place) / 8)).collect();
            self.layouts.insert(table, words);
        }
        let (fixed, mut free) = (self.address(&self.runtime.fixed), 0..);
        let (fixed, request) = (self.load(fixed, 0), self.request);
        let argument = |(slot, (ty, is_fixed)): (usize, &(Ty, bool))| {
            let site = self.fresh_site();
            let ty = self.facts.adopt(ty, site);
            if *is_fixed {
                self.facts.freeze(&ty, 2 * MAX_LEVELS);
            }
            Val::Word(
                ty,
                if *is_fixed {
                    self.load(fixed, slot)
                } else {
                    self.load(arguments, free.next().expect("a place"))
                },
            )
        };
        let arguments = request.params.iter().enumerate().map(argument).collect();
        let game = Closure { function: self.request.game, defaults: Vec::new(), outer: None, cached: false };
        self.enter(&game, arguments, None, Ways { on_yield: None, on_return: None, in_loop: None });
    }

    /// The game and the arguments, if this is a call to one.
    pub fn as_call<'v>(&self, val: &'v Val) -> Option<(usize, &'v [Val])> {
        let Val::Lazy(lazy) = val else { return None };
        let Source::Generator(closure, arguments, _) = &lazy.source else { return None };
        (!lazy.used.get() && may_be_a_game(&self.script.functions[closure.function]))
            .then_some((closure.function, arguments))
    }

    pub fn is_position(&self, val: &Val) -> bool {
        matches!(val, Val::Sum(..) | Val::Word(Ty::Packed, _)) || self.as_call(val).is_some()
    }

    /// A call to a game, if `word` gives a word for each argument that is not fixed.
    fn part<E>(
        &mut self,
        game: usize,
        given: &[Val],
        mut word: impl FnMut(&mut Self, &Val) -> Result<(Ty, Word), E>,
    ) -> Result<Part, E> {
        let (request, mut head) = (self.request, Vec::new());
        key::put_number(game as i64, &mut head);
        let free =
            given.iter().enumerate().filter(|&(slot, _)| game != request.game || !request.params[slot].1);
        Ok(Part {
            copies: None,
            game: Some(game),
            head,
            arguments: free.map(|(_, val)| word(self, val)).collect::<Result<_, E>>()?,
        })
    }

    /// The word of an argument, as it is now.
    pub fn snapshot(&mut self, val: &Val) -> Live<(Ty, Word)> {
        let (ty, word) = self.boxed(val)?;
        let resolved = self.facts.resolve(&ty);
        if !resolved.has(&Ty::is_mutable) {
            return Ok((ty, word));
        }
        let resolved = self.keep(resolved);
        Ok((ty, self.helper(helpers::SNAPSHOT, &[resolved, word])))
    }

    /// A position as a sum. If it is `kept`, later changes to a list do not reach it.
    fn terms(&mut self, val: &Val, kept: bool) -> Live<(Option<Word>, Vec<Part>)> {
        match val {
            Val::Sum(earlier, parts) => Ok((*earlier, parts.to_vec())),
            Val::Word(Ty::Packed, position) => {
                let site = self.keep(Site { head: Vec::new(), arguments: vec![Ty::Packed], table: None });
                Ok((Some(self.helper(helpers::UNFOLD, &[site, *position])), Vec::new()))
            }
            Val::Word(Ty::Int(0, 0), _) => Ok((None, Vec::new())),
            _ => match self.as_call(val) {
                Some((game, given)) => {
                    Ok((None, vec![self.part(game, given, if kept { Self::snapshot } else { Self::boxed })?]))
                }
                None => Err(self.cannot("an option", &[val])),
            },
        }
    }

    pub fn foreign(&mut self, name: &str, positional: Vec<Val>, named: Vec<(String, Val)>) -> Live<Val> {
        let head = key::foreign_head(name, positional.len(), named.iter().map(|(name, _)| &**name));
        let given = positional.iter().chain(named.iter().map(|(_, val)| val));
        let arguments = given.map(|val| self.snapshot(val)).collect::<Live<_>>()?;
        Ok(Val::Sum(None, [Part { copies: None, game: None, head, arguments }].into()))
    }

    pub fn add_positions(&mut self, a: &Val, b: &Val) -> Live<Val> {
        let ((first, mut parts), (second, more)) = (self.terms(a, true)?, self.terms(b, true)?);
        let Some(second) = second else {
            parts.extend(more);
            return Ok(Val::Sum(first, parts.into()));
        };
        let (first, one) = (self.link(first, &parts), self.int(1));
        Ok(Val::Sum(Some(self.helper(helpers::ADD_SUMS, &[first, one, second])), more.into()))
    }

    pub fn copies(&mut self, position: &Val, times: &Val) -> Live<Val> {
        let times = self.small(times).map(|times| self.not_negative(times, RAISES).word)?;
        match self.terms(position, true)? {
            (None, parts) if parts.iter().all(|part| part.copies.is_none()) => Ok(Val::Sum(
                None,
                parts.into_iter().map(|part| Part { copies: Some(times), ..part }).collect(),
            )),
            (earlier, parts) => {
                let (nothing, sum) = (self.int(0), self.link(earlier, &parts));
                Ok(Val::Sum(Some(self.helper(helpers::ADD_SUMS, &[nothing, times, sum])), [].into()))
            }
        }
    }

    pub fn box_position(&mut self, val: &Val) -> Option<Word> {
        if let Val::Sum(earlier, parts) = val {
            return Some(self.link(*earlier, parts));
        }
        // The interpreter would look at a list only when the position is used.
        let steady = |c: &mut Self, val: &Val| {
            c.try_box(val).filter(|(ty, _)| !c.facts.resolve(ty).has(&Ty::is_mutable)).ok_or(())
        };
        let part = self.as_call(val).and_then(|(game, given)| self.part(game, given, steady).ok())?;
        Some(self.link(None, &[part]))
    }

    fn site_of(&mut self, part: &Part) -> Site {
        let arguments = Vec::from_iter(part.arguments.iter().map(|(ty, _)| self.facts.resolve(ty)));
        let table = part.game.and_then(|game| self.tables.of_types(game, &arguments));
        Site { head: part.head.clone(), arguments, table }
    }

    /// Puts a sum in memory.
    fn link(&mut self, earlier: Option<Word>, parts: &[Part]) -> Word {
        let start = earlier.unwrap_or_else(|| self.int(0));
        parts.iter().fold(start, |before, part| {
            let (node, site) = (self.take(NODE + part.arguments.len()), self.site_of(part));
            let header = [
                before,
                self.keep(site),
                part.copies.unwrap_or_else(|| self.int(1)),
                self.plus(node, 8 * NODE as i64),
            ];
            let words = header.into_iter().chain(part.arguments.iter().map(|(_, word)| *word));
            words.enumerate().for_each(|(place, word)| self.store(node, place, word));
            node
        })
    }

    /// The address, lows and extents of a dense table, once a pass has found that it is read.
    fn layout(&mut self, site: &Site) -> Option<Vec<Word>> {
        let table = site.table?;
        self.facts.weakened |= self.facts.tables.insert(table, site.arguments.len()).is_none();
        self.layouts.get(&table).cloned()
    }

    /// The cell of a part. If there is none, or it is empty, the path goes to `missing`.
    fn cell(&mut self, part: &Part, layout: &[Word], missing: Block) -> Word {
        let mut index = self.int(0);
        self.reads_cells = true;
        for ((_, word), axis) in part.arguments.iter().zip(layout[1..].chunks(2)) {
            let place = if self.request.mode.from_zero { *word } else { self.b.ins().isub(*word, axis[0]) };
            let is_inside = self.cmp(IntCC::UnsignedLessThan, place, axis[1]);
            self.unless(is_inside, missing);
            let rows = self.b.ins().imul(index, axis[1]);
            index = self.b.ins().iadd(rows, place);
        }
        let is_wide = self.request.mode.wide;
        let bytes = self.b.ins().ishl_imm_u(index, if is_wide { 2 } else { 1 });
        let (address, flags) = (self.b.ins().iadd(layout[0], bytes), MemFlagsData::trusted());
        let cell = if is_wide {
            self.b.ins().uload32(flags, address, 0)
        } else {
            self.b.ins().uload16(I64, flags, address, 0)
        };
        self.unless(cell, missing);
        cell
    }

    /// What a cell would hold for all the copies of a part.
    fn cell_of_copies(&mut self, part: &Part, layout: &[Word], missing: Block) -> Word {
        let Some(copies) = part.copies else { return self.cell(part, layout, missing) };
        let (absent, zero) = (self.cold_block(), self.int(known_bit(self.request.mode.wide).into()));
        self.unless(copies, absent);
        let (cell, is_odd) = (self.cell(part, layout, missing), self.b.ins().band_imm_u(copies, 1));
        let cell = self.b.ins().select(is_odd, cell, zero);
        self.or_rarely(cell, absent, |_| zero)
    }

    /// Gives the sink a whole option, and ends the listing if it wants no more.
    fn give_to_sink(&mut self, earlier: Option<Word>, parts: &[Part], sites: Vec<Site>) {
        let mut words = vec![earlier.unwrap_or_else(|| self.int(0))];
        for part in parts {
            words.push(part.copies.unwrap_or_else(|| self.int(1)));
            words.extend(part.arguments.iter().map(|(_, word)| *word));
        }
        let given = [self.keep(sites), self.on_stack(&words)];
        let (stops, done) = (self.helper(helpers::OPTION, &given), self.exit(Exit::DONE));
        let goes_on = self.cmp_to(IntCC::Equal, stops, 0);
        self.unless(goes_on, done);
    }

    /// `yield option`. If the cells have all its parts, its value is flagged with no call.
    pub fn option(&mut self, option: Val) -> Live<()> {
        let option = self.definite(option);
        let ((earlier, parts), Mode { goal, wide, .. }) = (self.terms(&option, false)?, self.request.mode);
        let mut sites = Vec::from_iter(parts.iter().map(|part| self.site_of(part)));
        let is_single = earlier.is_none() && matches!(&parts[..], [Part { copies: None, game: Some(_), .. }]);
        if is_single && matches!(goal, Goal::Nimbers | Goal::Misere) && sites[0].table.is_none() {
            let arguments = self.on_stack(&Vec::from_iter(parts[0].arguments.iter().map(|(_, word)| *word)));
            let site = self.keep(sites.remove(0));
            self.helper(helpers::OFFER, &[site, arguments]);
            return Ok(());
        }
        let may_add = earlier.is_none() && goal == Goal::Nimbers || is_single && goal != Goal::List;
        let layouts = may_add.then(|| Vec::from_iter(sites.iter().map(|site| self.layout(site))));
        let Some(layouts): Option<Vec<_>> = layouts.and_then(|layouts| layouts.into_iter().collect()) else {
            self.give_to_sink(earlier, &parts, sites);
            return Ok(());
        };
        let (missing, zero) = (self.cold_block(), self.int(0));
        let cells = parts.iter().zip(&layouts).fold(zero, |cells, (part, layout)| {
            let cell = self.cell_of_copies(part, layout, missing);
            self.b.ins().bxor(cells, cell)
        });
        // The known bits cancel in pairs.
        let bit = i64::from(known_bit(wide)) * (parts.len() % 2) as i64;
        let (flag, one) =
            (self.b.ins().iadd(self.flags.expect("the game itself"), cells), self.b.ins().iconst(I8, 1));
        self.b.ins().store(MemFlagsData::trusted(), one, flag, -bit as i32);
        if goal == Goal::Outcomes && self.runtime.program.analysis.may_stop_early(self.request.game) {
            let (goes_on, done) = (self.cmp_to(IntCC::NotEqual, cells, bit), self.exit(Exit::DONE));
            self.unless(goes_on, done);
        }
        if !parts.is_empty() {
            self.rarely(missing, |c| c.give_to_sink(None, &parts, sites));
        }
        Ok(())
    }
}
