//! Files of many codes.

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use grundy_core::{Call, Data, Files};
use grundy_graphs::Kind::Looped;
use grundy_graphs::{Shape, graphs_in_file};

use crate::{ample, gzip};

struct OneFile(Vec<u8>);

impl Files for OneFile {
    fn open(&self, _: &Path) -> std::io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(Cursor::new(self.0.clone())))
    }
}

/// Each graph of a file as its call, or the error of its line, or that which ends the file.
fn graphs(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Result<Data, String>> {
    let stream = graphs_in_file(Arc::new(OneFile(bytes.as_ref().into())), name, false, &ample()).unwrap();
    stream.map(|item| item.flatten().map_err(|error| error.to_string())).collect()
}

fn calls(codes: &str) -> Vec<Result<Data, String>> {
    codes.split(' ').map(|code| Ok(Call::new("g6", [code]).into())).collect()
}

#[test]
fn a_file_of_codes_may_be_gzipped() {
    let packed = [gzip(">>graph6<<Ch\r\n# two\r\n"), gzip("C~\r\n")].concat();
    assert_eq!(graphs("two.g6.gz", &packed), calls("Ch C~"));
    let cut = graphs("cut.g6.gz", &packed[..packed.len() - 3]);
    assert!(cut.last().unwrap().as_ref().is_err_and(|error| error.contains("cannot read")), "{cut:?}");
    let endless = graphs("long.g6.gz", gzip(vec![b'?'; 1 << 20]).repeat(1025));
    assert!(endless[0].as_ref().is_err_and(|error| error.contains("longer than 1 MB")));
}

#[test]
fn incremental_sparse6_gives_whole_codes() {
    // The graphs of order 4, from nauty's `copyg -i` and `copyg -s`.
    let steps = ":C\n;w\n;x\n;y\n;oa\n;w\n;xV\n;x\n;pv\n;y\n;f\n";
    assert_eq!(graphs("four.s6", steps), calls(":C :Cw :CwN :CwI :Con :Co` :Coa :Co`V :CoKN :CoKI :CcKI"));
    let broken = graphs("broken.s6", ":C\n;w!\n;x\n");
    assert!(broken[2].as_ref().is_err_and(|error| error.contains("line 3") && error.contains("line before")));
}

#[test]
fn a_step_that_changes_nothing_keeps_any_graph() {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut code = |order: usize| {
        let head = if order < 63 { vec![order] } else { vec![63, 0, order >> 6, order & 63] };
        let body = (0..(order * order.saturating_sub(1) / 2).div_ceil(6))
            .map(|_| rng.usize(..64) & rng.usize(..64) & rng.usize(..64));
        head.into_iter().chain(body).map(|digit| char::from(digit as u8 + 63)).collect::<String>()
    };
    let orders = [0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 62, 63, 64, 130];
    let text: String = orders.repeat(40).into_iter().map(|order| code(order) + "\n;\n").collect();
    let graphs = graphs("same.s6", text);
    assert_eq!(graphs.len(), 80 * orders.len());
    for pair in graphs.chunks(2) {
        let [one, other] =
            [0, 1].map(|i| Shape::of(pair[i].as_ref().unwrap(), Looped).unwrap().graph().unwrap());
        assert_eq!(one, other, "{pair:?}");
    }
}
