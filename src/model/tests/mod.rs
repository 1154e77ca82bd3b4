use super::*;

#[test]
#[ignore]
fn scratch() {
    std::thread::Builder::new()
        .stack_size(crate::budget::STACK_BYTES)
        .spawn(|| {
            let list = std::fs::read_to_string(std::env::var("LIST").unwrap()).unwrap();
            for line in list.lines() {
                let (d, f) = line.split_once(' ').unwrap();
                let t = std::time::Instant::now();
                let l = load(f.as_ref(), &crate::source::Disk, if d == "6" { Dialect::V6 } else { Dialect::Auto });
                let labels =
                    l.model.as_ref().map(|m| m.commands.iter().map(|c| c.label.clone()).collect::<Vec<_>>().join(","));
                println!("F\t{f}\t{}\t{}", labels.unwrap_or("REJ".into()), t.elapsed().as_micros());
                for d in &l.diagnostics {
                    let (pos, text) = d.span.map_or((String::new(), ""), |s| {
                        let p = l.sources.position(s);
                        let file = l.sources.file(s.file);
                        (
                            format!("{}:{}:{}", if s.file.0 == 0 { "" } else { &file.name }, p.line, p.column),
                            file.text.lines().nth(p.line - 1).unwrap_or(""),
                        )
                    });
                    println!(
                        "D\t{:?}\t{}\t{pos}\t{}\t{}\t{}",
                        d.severity,
                        d.code,
                        crate::source::excerpt(text).len().min(0).to_string()
                            + &text.trim().replace('\t', " ").chars().take(150).collect::<String>(),
                        d.message,
                        d.hints.join(" | ")
                    );
                }
            }
        })
        .unwrap()
        .join()
        .unwrap();
}
