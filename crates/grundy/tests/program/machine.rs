//! Machines that differ from this one. A small library in C stands in for their system calls.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Ran, command, finish, folder_of};

/// Runs the program in a folder, with these functions of the C library replaced.
fn run_with(source: &str, folder: &Path, args: &[&str]) -> Ran {
    fs::write(folder.join("system.c"), source).unwrap();
    let built = Command::new("cc")
        .args(["-shared", "-fPIC", "system.c", "-o", "system.so", "-ldl"])
        .current_dir(folder)
        .status();
    assert!(built.unwrap().success());
    finish(command(args).current_dir(folder).env("LD_PRELOAD", folder.join("system.so")).spawn().unwrap())
}

#[test]
fn a_checkpoint_works_where_files_cannot_be_locked() {
    let (folder, source) =
        (folder_of(&[]), "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }");
    let solve = || {
        run_with(
            source,
            folder.path(),
            &["solve", "cram(3,12)", "--moves=none", "--checkpoint=saved", "--stats"],
        )
    };
    let (first, second) = (solve(), solve());
    assert!(first.code == 0 && first.err.contains("cannot be locked"), "{}", first.err);
    assert!(second.out == first.out && second.err.contains("nodes 0,"), "{}", second.err);
}

#[test]
fn the_default_memory_is_within_the_limit_of_a_group_above_the_process() {
    let folder = folder_of(&[]);
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    };
    write("cgroup", "0::/job/step\n");
    write("mountinfo", &format!("30 24 0:26 / {}/groups rw - cgroup2 cgroup2 rw\n", folder.path().display()));
    write("groups/cgroup.controllers", "memory\n");
    for (group, limit) in [("job", "209715200"), ("job/step", "max")] {
        for (name, text) in [("max", limit), ("current", "0"), ("stat", "anon 0")] {
            write(&format!("groups/{group}/memory.{name}"), &format!("{text}\n"));
        }
    }
    let source = r#"
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <string.h>
        int open64(const char *path, int flags, int mode) {
            const char *name = strncmp(path, "/proc/", 6) ? "" : strrchr(path, '/') + 1;
            int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
            return real(strcmp(name, "cgroup") && strcmp(name, "mountinfo") ? path : name, flags, mode);
        }"#;
    let ran = run_with(source, folder.path(), &["solve", "grundys_game(10**12)"]);
    assert!(ran.code == 3 && ran.err.contains("memory budget of 100 MB"), "{}", ran.err);
}
