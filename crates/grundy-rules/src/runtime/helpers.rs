//! What compiled code calls for work that is not worth inlining.

use std::cell::Cell;

use grundy_lang::script::Operator;

use super::arena::{Mark, words};
use super::seq::{self, ITEMS, LEN, MASK, bit, field, items};
use super::{Outside, Runtime, Site, big, packed};
use crate::interpret::{Native, number, picked};
use crate::key::Reader;
use crate::ty::Ty;

/// What a helper gives when it cannot go on. If that is its true result, the interpreter finds it again.
pub const FAILED: i64 = i64::MIN;

/// A bound of a slice that is left out.
pub const OPEN: i64 = i64::MIN;

/// A node of a sum: the node before it or 0, then the site, the copies and the address of the arguments of a part.
pub const NODE: usize = 4;

/// The address of a helper, and the number of words that it takes after the runtime.
#[derive(Clone, Copy)]
pub struct Helper(pub fn() -> usize, pub usize);

macro_rules! helpers {
    ($($(#[$doc:meta])* $NAME:ident($runtime:ident $(, $argument:ident: $type:ty)*) $body:block)*) => {$(
        $(#[$doc])*
        pub const $NAME: Helper = {
            extern "C" fn helper($runtime: &Runtime $(, $argument: $type)*) -> i64 {
                #[inline(always)]
                fn body($runtime: &Runtime $(, $argument: $type)*) -> Option<i64> $body
                body($runtime $(, $argument)*).unwrap_or(FAILED)
            }
            Helper(|| (helper as *const ()).expose_provenance(), <[&str]>::len(&[$(stringify!($argument)),*]))
        };
    )*};
}

fn bounds(start: i64, stop: i64, step: i64) -> [Option<i128>; 3] {
    [start, stop, step].map(|bound| (bound != OPEN).then_some(bound.into()))
}

/// The ends of a slice with no step.
fn ends(start: i64, stop: i64, len: usize) -> (usize, usize) {
    let place = |bound: i64| if bound < 0 { bound + len as i64 } else { bound }.clamp(0, len as i64) as usize;
    (place(start), if stop == OPEN { len } else { place(stop).max(place(start)) })
}

fn operator(number: usize) -> Operator {
    Operator::ALL[number]
}

helpers! {
    POLL(rt) {
        rt.spend(0).then_some(0)
    }

    TAKE(rt, len: usize) {
        rt.arena.take(len)
    }

    /// Makes room for one more member, and gives the address of the members.
    GROW(rt, list: i64) {
        seq::reserve(list, items(list).len() + 1, &rt.arena).map(|()| field(list, ITEMS).get())
    }

    /// Releases all that was made since the arena had these three words, but for a copy of one value.
    COMPACT(rt, ty: &Ty, word: i64, mark: i64) {
        rt.with_buffer(|bytes| match rt.pack(ty, word, bytes).filter(|()| !ty.has(&|part| *part == Ty::Sum)) {
            Some(()) => {
                rt.arena.release(Mark(field(mark, 0).get(), field(mark, 1).get(), field(mark, 2).get() as usize));
                rt.unpack(ty, &mut Reader::new(bytes), &rt.arena)
            }
            None => Some(word),
        })
    }

    SNAPSHOT(rt, ty: &Ty, word: i64) {
        rt.snapshot(ty, word)
    }

    CONCATENATE(rt, a: i64, b: i64) {
        let (a, b) = (items(a), items(b));
        let new = seq::new(a.len() + b.len(), &rt.arena)?;
        items(new).iter().zip(a).chain(items(new)[a.len()..].iter().zip(b)).for_each(|(to, from)| to.set(from.get()));
        Some(new)
    }

    REPEAT(rt, from: i64, times: i64) {
        let new = seq::new(items(from).len().saturating_mul(times.max(0) as usize), &rt.arena)?;
        items(new).iter().zip(items(from).iter().cycle()).for_each(|(to, from)| to.set(from.get()));
        Some(new)
    }

    /// A slice of what cannot change may share its members.
    SLICE(rt, from: i64, start: i64, stop: i64, step: i64, shared: i64) {
        let members = items(from);
        if step == OPEN || step == 1 {
            let (start, end) = ends(start, stop, members.len());
            let new = seq::new(if shared == 0 { end - start } else { 0 }, &rt.arena)?;
            if shared == 0 {
                seq::copy(&members[start..end], items(new));
            } else {
                field(new, LEN).set((end - start) as i64);
                field(new, ITEMS).set(field(from, ITEMS).get() + 8 * start as i64);
            }
            return Some(new);
        }
        if (start, stop, step) == (OPEN, OPEN, -1) {
            let new = seq::new(members.len(), &rt.arena)?;
            items(new).iter().zip(members.iter().rev()).for_each(|(to, from)| to.set(from.get()));
            return Some(new);
        }
        let range = picked(bounds(start, stop, step), members.len() as i128)?;
        let new = seq::new(range.len() as usize, &rt.arena)?;
        items(new).iter().zip(0..).for_each(|(to, count)| to.set(members[(range.start as i64 + count * step) as usize].get()));
        Some(new)
    }

    /// `list[start:stop] = new`, where `new` is not the list itself.
    SPLICE(rt, list: i64, start: i64, stop: i64, new: i64) {
        let (start, end) = ends(start, stop, items(list).len());
        seq::splice(list, start, end, items(new), &rt.arena)?;
        rt.spend(items(list).len() / 8 + items(new).len()).then_some(0)
    }

    REMOVE(rt, list: i64, place: usize) {
        seq::splice(list, place, place + 1, &[], &rt.arena)?;
        rt.spend((items(list).len() - place) / 8).then_some(0)
    }

    /// Negative, 0 or positive.
    ORDER(rt, ty: &Ty, a: i64, b: i64) {
        Some(rt.order(ty, a, b) as i64).filter(|_| rt.spend(1))
    }

    SORT(rt, ty: &Ty, list: i64) {
        rt.sort(ty, items(list), |word| word);
        rt.spend(8 * items(list).len()).then_some(0)
    }

    /// Turns a fresh list into a set.
    TO_SET(rt, ty: &Ty, list: i64) {
        let (members, mut len, mut mask) = (items(list), 0, 0);
        rt.sort(ty, members, |word| word);
        for member in members {
            if len == 0 || rt.order(ty, members[len - 1].get(), member.get()).is_ne() {
                members[len].set(member.get());
                (len, mask) = (len + 1, mask | bit(member.get()));
            }
        }
        field(list, LEN).set(len as i64);
        field(list, MASK).set(mask);
        rt.spend(8 * members.len()).then_some(list)
    }

    HAS(rt, ty: &Ty, set: i64, member: i64) {
        Some(rt.search(ty, set, member).is_ok().into()).filter(|_| rt.spend(4))
    }

    ADD(rt, ty: &Ty, set: i64, member: i64) {
        if let Err(place) = rt.search(ty, set, member) {
            seq::splice(set, place, place, &[Cell::new(member)], &rt.arena)?;
            field(set, MASK).update(|mask| mask | bit(member));
        }
        rt.spend(4 + items(set).len() / 16).then_some(0)
    }

    DISCARD(rt, ty: &Ty, set: i64, member: i64) {
        if let Ok(place) = rt.search(ty, set, member) {
            seq::splice(set, place, place + 1, &[], &rt.arena)?;
            field(set, MASK).update(|mask| mask & !(bit(member) & i64::MAX));
        }
        rt.spend(4 + items(set).len() / 16).then_some(0)
    }

    /// The place of a key among those of a dict, or -1.
    FIND(rt, ty: &Ty, dict: i64, key: i64) {
        let place = rt.look_up(ty, dict, key).map_or(-1, |sorted| items(field(dict, 2).get())[sorted].get());
        rt.spend(4).then_some(place)
    }

    PUT(rt, ty: &Ty, dict: i64, key: i64, value: i64) {
        let [keys, values, places] = [0, 1, 2].map(|place| field(dict, place).get());
        let len = items(keys).len();
        match rt.look_up(ty, dict, key) {
            Ok(sorted) => items(values)[items(places)[sorted].get() as usize].set(value),
            Err(sorted) => {
                for (list, place, word) in [(keys, len, key), (values, len, value), (places, sorted, len as i64)] {
                    seq::splice(list, place, place, &[Cell::new(word)], &rt.arena)?;
                }
            }
        }
        rt.spend(4 + len / 16).then_some(0)
    }

    ON_BIG(rt, a: i64, number: usize, b: i64) {
        big::apply(a, operator(number), b, &rt.arena).filter(|&result| rt.spend(big::cost(result, result) + big::cost(a, b)))
    }

    POWER(_rt, base: i64, exponent: i64) {
        base.checked_pow(if base.unsigned_abs() <= 1 && exponent > 0 { 2 - exponent as u32 % 2 } else { exponent.try_into().ok()? })
    }

    /// The ones of a boxed integer, or the length of its size.
    BITS(_rt, n: i64, wants_ones: i64) {
        Some(if wants_ones != 0 { big::to_big(n).magnitude().count_ones() } else { big::to_big(n).bits() } as i64)
    }

    ISQRT(_rt, n: i64) {
        n.checked_isqrt()
    }

    /// `str(n)`.
    DIGITS(rt, n: i64) {
        let size = n.unsigned_abs();
        let text = seq::new(size.checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(n < 0), &rt.arena)?;
        items(text).iter().rev().fold(size, |rest, letter| {
            letter.set(i64::from(b'0') + (rest % 10) as i64);
            rest / 10
        });
        items(text).first().filter(|_| n < 0).inspect(|sign| sign.set(b'-'.into()));
        Some(text)
    }

    /// `bin(n)`.
    BINARY(rt, n: i64) {
        let (head, size) = (&b"-0b"[usize::from(n >= 0)..], n.unsigned_abs());
        let bits = size.checked_ilog2().unwrap_or(0) + 1;
        let text = seq::new(head.len() + bits as usize, &rt.arena)?;
        let letters = head.iter().copied().chain((0..bits).rev().map(|place| b'0' + (size >> place & 1) as u8));
        items(text).iter().zip(letters).for_each(|(cell, letter)| cell.set(letter.into()));
        Some(text)
    }

    /// `int(text)`, for up to 18 plain digits.
    NUMBER(_rt, text: i64) {
        let mut digits = items(text).iter().map(|letter| Some(letter.get() - i64::from(b'0')).filter(|digit| (0..10).contains(digit)));
        (1..=18).contains(&digits.len()).then(|| digits.try_fold(0, |n, digit| Some(10 * n + digit?)))?
    }

    /// Floats come and go as their bits.
    ON_FLOATS(_rt, a: u64, number: usize, b: u64) {
        let x = number::on_floats(f64::from_bits(a), operator(number), f64::from_bits(b)).ok().filter(|x| !x.is_nan())?;
        Some(x.to_bits() as i64)
    }

    /// Has the interpreter call a native function.
    OUTSIDE(rt, call: &Outside, arguments: i64) {
        rt.with_buffer(|bytes| {
            let mut given = call.arguments.iter().zip(words(arguments, call.arguments.len()));
            given.try_for_each(|(ty, word)| rt.pack(ty, word.get(), bytes))?;
            let mut reader = Reader::new(bytes);
            let given = Vec::from_iter(call.arguments.iter().map(|_| reader.value()));
            bytes.clear();
            rt.with_vm(|vm| vm.native(call.native, &given, Vec::new()).and_then(|result| vm.pack(&result, bytes, 0))).ok()?;
            rt.unpack(&call.result, &mut Reader::new(bytes), &rt.arena)
        })
    }

    /// Under `@cache`: 1 if the result is known, and is now in place of the first argument.
    RECALL(rt, call: &Site, result: &Ty, arguments: i64) {
        rt.with_key(call, arguments, |key| match rt.cache.borrow().0.get(key) {
            Some(bytes) => rt.unpack(result, &mut Reader::new(bytes), &rt.arena).map(|word| field(arguments, 0).set(word)).map(|()| 1),
            None => Some(0),
        })
    }

    REMEMBER(rt, call: &Site, result: &Ty, arguments: i64, word: i64) {
        rt.with_key(call, arguments, |key| {
            let (mut bytes, (known, lease)) = (Vec::new(), &mut *rt.cache.borrow_mut());
            rt.pack(result, word, &mut bytes)?;
            lease.grow(key.len() + bytes.len() + 160).ok()?;
            known.insert(key.to_vec(), bytes);
            Some(0)
        })
    }

    /// The sum `a + copies * b`.
    ADD_SUMS(rt, a: i64, copies: i64, b: i64) {
        packed::nodes(if copies == 0 { 0 } else { b }, &rt.arena)?.iter().try_fold(a, |sum, node| {
            let new = rt.arena.take(NODE)?;
            seq::copy(words(node.get(), NODE), words(new, NODE));
            field(new, 0).set(sum);
            field(new, 2).set(field(new, 2).get().checked_mul(copies)?);
            Some(new)
        })
    }

    /// A sum in memory as its bytes, and the reverse.
    PACK_SUM(rt, sum: i64) {
        rt.with_buffer(|bytes| rt.pack_sum(sum, bytes).and_then(|()| rt.new_packed(bytes, &rt.arena)))
    }

    UNFOLD(rt, whole_key: &Site, position: i64) {
        rt.unfold(whole_key, position)
    }

    OPTIONS(rt, position: i64) {
        rt.options(position)
    }

    /// The vertices of a graph, or the elements of a group.
    ORDER_OF(rt, of: i64) {
        let as_group = || rt.on_group(of, |vm, group| vm.native(Native::Len, &[group], Vec::new()))?.small();
        rt.graph(of).map(|graph| graph.near.order() as i64).or_else(as_group)
    }

    COUNT_EDGES(rt, graph: i64) {
        rt.graph(graph).map(|graph| graph.near.size() as i64)
    }

    NODES(rt, of: i64, wanted: &Ty) {
        match rt.graph(of) {
            Some(graph) => rt.names(&graph, wanted, 0..graph.near.order()),
            None => rt.elements(wanted, rt.on_group(of, |vm, group| vm.collect(&group))?),
        }
    }

    IS_GROUP(rt, of: i64) {
        rt.on_group(of, |_, _| Ok(0))
    }

    /// A method of a group, with a tuple of its other arguments. It gives one element, or a frozenset of them.
    ON_GROUP(rt, call: &Outside, group: i64, given: i64) {
        let given = rt.value(&call.arguments[0], given)?.with_items(<[_]>::to_vec)?;
        let result = rt.on_group(group, |vm, group| vm.on_groups(call.native, &[vec![group], given].concat()))?;
        if call.native != Native::Generated {
            return rt.name(&call.result, result);
        }
        let set = rt.elements(&call.result, rt.with_vm(|vm| vm.collect_in_order(&result)).ok()?)?;
        field(set, MASK).set(items(set).iter().fold(0, |mask, member| mask | bit(member.get())));
        Some(set)
    }

    EDGES(rt, graph: i64, wanted: &Ty) {
        let graph = rt.graph(graph)?;
        rt.filled(graph.near.graph().edges.into_iter().map(|(u, v)| rt.names(&graph, wanted, [u, v].into_iter())))
    }

    NEIGHBOURS(rt, graph: i64, ty: &Ty, name: i64, wanted: &Ty) {
        let graph = rt.graph(graph)?;
        rt.names(&graph, wanted, graph.near[rt.vertex(&graph, ty, name)??].iter().copied())
    }

    HAS_VERTEX(rt, of: i64, ty: &Ty, name: i64) {
        if let Some(graph) = rt.graph(of) {
            return Some(rt.vertex(&graph, ty, name)?.is_some().into());
        }
        let element = rt.value(ty, name)?;
        rt.on_group(of, |vm, group| vm.contains(&group, &element)).map(i64::from)
    }

    HAS_EDGE(rt, graph: i64, ty: &Ty, ends: i64) {
        let graph = rt.graph(graph)?;
        Some(matches!(rt.vertices(&graph, ty, ends)?[..], [u, v] if graph.near.adjacent(u, v)).into())
    }

    DISTANCE(rt, graph: i64, ty: &Ty, ends: i64) {
        let graph = rt.graph(graph).filter(|graph| rt.spend(4 * graph.size()))?;
        let [u, v] = rt.vertices(&graph, ty, ends)?.try_into().ok()?;
        graph.distance(u, v).map(|steps| steps as i64)
    }

    SUBGRAPH(rt, graph: i64, ty: &Ty, kept: i64) {
        let graph = rt.graph(graph)?;
        rt.new_graph(graph.subgraph(rt.vertices(&graph, ty, kept)?))
    }

    /// `gone` is a pair: the vertices and the edges.
    WITHOUT(rt, graph: i64, ty: &Ty, gone: i64) {
        let (graph, [vertices, edges]) = (rt.graph(graph)?, [0, 1].map(|place| items(gone)[place].get()));
        rt.new_graph(graph.without(&rt.vertices(&graph, ty.member(0), vertices)?, rt.edges(&graph, ty.member(1), edges)?))
    }

    COMPONENTS(rt, graph: i64) {
        rt.filled(rt.graph(graph)?.components().into_iter().map(|part| rt.new_graph(part)))
    }

    CANONICAL(rt, graph: i64) {
        rt.new_graph(rt.graph(graph)?.canonical(&rt.budget).ok()?)
    }

    /// Gives the sink an option, and gives 1 if no more are wanted. The words are a sum in memory or 0, and then the copies and
    /// the arguments of a part for each site.
    OPTION(rt, sites: &Vec<Site>, given: i64) {
        let (mut value, earlier, mut next) = (0, field(given, 0).get(), given + 8);
        let mut add = |site, arguments, copies: i64| {
            value ^= if copies == 0 { 0 } else { rt.part(site, arguments, copies as u64)? * (copies & 1) as u32 };
            Some(())
        };
        for node in if earlier == 0 { &[] } else { packed::nodes(earlier, &rt.arena)? } {
            let (site, copies, arguments) = packed::part(node.get());
            add(site, arguments, copies)?;
        }
        for site in sites {
            add(site, next + 8, field(next, 0).get())?;
            next += 8 * (1 + site.arguments.len() as i64);
        }
        Some(rt.with_sink(|sink| sink.option(value)).is_break().into())
    }

    /// Gives the sink an option that is one position, whose value the code does not need.
    OFFER(rt, site: &Site, arguments: i64) {
        rt.with_key(site, arguments, |key| {
            rt.halted.set(rt.with_sink(|sink| sink.offer(key)).is_break());
            (!rt.halted.get()).then_some(0)
        })
    }
}
