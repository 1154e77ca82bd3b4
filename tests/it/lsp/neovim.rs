//! A real client: headless Neovim, set up by the lines in `docs/editors.md`, goes through `neovim.lua`.

use std::path::Path;
use std::process::Command;

use crate::common::Folder;

#[test]
fn the_documented_lines_give_neovim_every_feature() {
    let has_lenses = ["--clean", "--headless", "+if has('nvim-0.12') | quit | else | cquit | endif"];
    if !Command::new("nvim").args(has_lenses).output().is_ok_and(|output| output.status.success()) {
        assert!(std::env::var_os("TEMPER_REQUIRE_NEOVIM").is_none(), "Neovim 0.12 is not installed");
        return;
    }
    let page = include_str!("../../../docs/editors.md");
    let setup = page.split("```lua").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let folder = Folder::with(&[
        ("init.lua", setup),
        ("test.lua", include_str!("neovim.lua")),
        ("stock.als", "-- Something to lend.\nsig Book { sequel: lone Book }\n"),
        (
            "loans.als",
            "open stock\nfact { /* 📚 */ all b: Book | b not in b.sequal }\nrun { some sequel }\nrun{some iden&sequel}\n",
        ),
    ]);
    let ours = Path::new(env!("CARGO_BIN_EXE_temper")).parent().unwrap().to_owned();
    let others = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&others))).unwrap();
    let mut nvim = Command::new("nvim");
    nvim.args(["--clean", "--headless", "-n", "-u", "init.lua", "-l", "test.lua"]).current_dir(folder.path(""));
    let output = nvim.env("PATH", path).env("XDG_STATE_HOME", folder.path(".state")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(folder.read("stock.als"), "-- Something to lend.\nsig Book { follower: lone Book }\n");
    let loans = "open stock\nfact { /* 📚 */ all b: Book | b not in b.follower }\nrun { some follower }\nrun { some iden & follower }\n";
    assert_eq!(folder.read("loans.als"), loans);
}
