//! The numbers of the functions of a rule file, which stored files hold.

use grundy_lang::script::Script;

#[test]
fn a_function_that_is_added_to_the_library_moves_no_function_of_the_user() {
    let text = "STEPS = [k for k in (1, 2)]\ndef helper(n): return lambda: n\ndef game(n): yield game(n)\n";
    for count in [0, 1, 500] {
        let library =
            String::from_iter((0..count).map(|k| format!("def added_{k}(): return [x for x in ()]\n")));
        let script = Script::of_file(text, &library).unwrap();
        let own = script.functions.iter().enumerate().filter(|(_, function)| !function.in_library());
        assert_eq!(
            Vec::from_iter(own.map(|(number, function)| (number, &*function.name))),
            [(163, "<file>"), (164, "<comprehension>"), (165, "helper"), (166, "<lambda>"), (167, "game")]
        );
        assert_eq!(
            script.functions.iter().filter(|function| function.name.starts_with("added")).count(),
            count
        );
    }
}
