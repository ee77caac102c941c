use std::io::{Cursor, Seek, Write};

use flate2::write::GzEncoder;
use proptest::prelude::*;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::*;

const RANKED: &str = "1,north.test 2,south.test";
const UNRANKED: &str = ",north.test ,south.test";

fn read_with(bytes: impl AsRef<[u8]>, options: ListOptions) -> Result<(String, ImportCounts)> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes.as_ref())?;
    file.rewind()?;
    let mut reader = ListReader::new(file, options)?;
    let mut members = Vec::new();
    while let Some(row) = reader.next_row()? {
        if let Ok(member) = row {
            members.push(member.to_string());
        }
    }
    Ok((members.join(" "), reader.counts))
}

#[track_caller]
fn members(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, ListOptions::default()).unwrap().0
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, ListOptions::default()).unwrap_err().to_string()
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn ranked_lists_read_alike_however_they_are_laid_out() {
    for text in [
        "1,north.test\r\n2,south.test\r\n",
        "1,north.test\r2,south.test",
        "origin,rank\nhttps://north.test,1\nhttps://south.test,2\nhttp://north.test,5000\n",
        "GlobalRank,TldRank,Domain,TLD,IDN_Domain,PrevGlobalRank\n1,4,north.test,test,north.test,9\n2,5,south.test,test,south.test,8",
        "\"Rank\",\"Domain\",\"Open Page Rank\"\n\"1\",\"north.test\",\"7.50\"\n\"2\",\"south.test\",\"7.25\"\n",
        "sep=;\nSites to watch;;\nSource;ranks.test;\n;;\nRANK ; Domain ; Note\n1;north.test;\"a;\nb\"\n;;\n2;south.test;\n",
        "Our top domains\n\n1,north.test\n2,south.test\n",
        "Our top sites,\nRang,Adresse\n1,north.test\n2,south.test\n",
        ",,\n,Tranco rank,Company website\n,1.0,north.test\n,2.0,south.test\n",
        "| rank | host |\n| 1 | north.test |\n| 2 | south.test |\n",
        "1. north.test\n2.   south.test # and west.test\n",
        "north.test\t1\nsouth.test\t2\n",
    ] {
        let (members, counts) = read_with(text, ListOptions::default()).unwrap();
        assert_eq!((&*members, counts.rejected), (RANKED, 0), "{text}");
    }
}

#[test]
fn unranked_lists_get_no_rank() {
    for text in [
        "# mine\nnorth.test\n\n  south.test  # was west.test, once\n",
        "domain\nnorth.test\nsouth.test\n",
        "\u{feff}\"north.test\"\n<HTTPS://South.test./a?b#c>\nNORTH.TEST\n",
        "- north.test\n- south.test\n",
        "north.test,900\nsouth.test,20\n",
        "Name;Staff;Homepage\nNorth.io;3;https://north.test/\nSouth.io;9;https://south.test/\n",
        "url,note\nhttps://north.test/\nhttps://south.test/,new\n",
        "127.0.0.1 north.test\n127.0.0.1 south.test\n",
    ] {
        let (members, counts) = read_with(text, ListOptions::default()).unwrap();
        assert_eq!((&*members, counts.rejected), (UNRANKED, 0), "{text}");
    }
}

#[test]
fn packing_and_marked_encodings_make_no_difference() {
    let text = "rank\tdomain\n1\tnorth.test\n2\tsouth.test\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let two_gzips = [gzipped(&text[..20]), gzipped(&text[20..])].concat();
    for bytes in [utf16, two_gzips, zipped(&[("__MACOSX/._top.csv", "\0"), ("top.csv", text)])] {
        assert_eq!(members(bytes), RANKED);
    }
    assert_eq!(members(b"Firma;Domain\nM\xfcller;north.test\nS\xfcd;south.test\n"), UNRANKED);
}

#[test]
fn rejected_rows_give_their_line_and_reason() {
    let text = b"1,intranet\r\n\r\n# note\r\n2,north.test\r\n3,_x.test\r\nx,west.test\r\n5,s\xfcd.test\r\n6,north.test\r\n7,south.test";
    let (members, counts) = read_with(text, ListOptions::default()).unwrap();
    assert_eq!(members, "2,north.test 7,south.test");
    assert_eq!((counts.read, counts.kept, counts.duplicates, counts.rejected), (7, 2, 1, 4));
    assert_eq!(
        counts.first_rejections.iter().map(RejectedRow::to_string).collect::<Vec<_>>(),
        [
            "line 1: \"intranet\": it is a single label, not a domain",
            "line 5: \"_x.test\": it is not a host name",
            "line 6: \"x\": the rank is not a whole number",
            "line 7: \"s\u{fffd}d.test\": it is not UTF-8: save the file as UTF-8",
        ]
    );
}

#[test]
fn a_sheets_missing_values_and_errors_are_no_comments() {
    let text = "rank,domain\n#N/A,north.test\n#REF!,west.test\nNaN,south.test\n#4,old.test\n5,east.test\n";
    let (members, counts) = read_with(text, ListOptions::default()).unwrap();
    assert_eq!((&*members, counts.rejected), (",north.test ,south.test 5,east.test", 1));
}

#[test]
fn no_domain_is_dropped_in_silence() {
    for odd in ["east.test, west.test", "east.test west.test", "website"] {
        let text = format!("north.test\n{odd}\nsouth.test\n");
        let (members, counts) = read_with(&text, ListOptions::default()).unwrap();
        assert_eq!((&*members, counts.rejected), (UNRANKED, 1), "{text}");
    }
}

#[test]
fn an_ambiguous_column_must_be_chosen() {
    let text = "Site,Docs URL\nwest.test,north.test\neast.test,south.test\n";
    assert!(refusal(text).contains("column 1 (Site), column 2 (Docs URL). Choose one with --column"));
    let choosing =
        |column: &str| read_with(text, ListOptions { column: Some(column.into()), ..ListOptions::default() });
    assert_eq!(choosing("docs_url").unwrap().0, UNRANKED);
    assert_eq!(choosing("2").unwrap().0, UNRANKED);
    assert!(choosing("3").unwrap_err().to_string().contains("no column \"3\""));

    let text = "Old rank,New rank,Domain\n5,1,north.test\n6,2,south.test\n";
    assert!(refusal(text).contains("--rank-column"));
    for (column, expected) in [("new rank", RANKED), ("none", UNRANKED)] {
        let options = ListOptions { rank_column: Some(column.into()), ..ListOptions::default() };
        assert_eq!(read_with(text, options).unwrap().0, expected);
    }
}

#[test]
fn top_goes_by_rank_or_else_by_order() {
    let top = |text| read_with(text, ListOptions { top: Some(2), ..ListOptions::default() }).unwrap().0;
    assert_eq!(top("3,west.test\n1,north.test\n9,south.test\n2,south.test\n"), RANKED);
    assert_eq!(top("north.test\nnorth.test\nsouth.test\nwest.test\n"), UNRANKED);
}

#[test]
fn paths_stay_only_if_asked_for_or_part_of_an_endpoint() {
    let text = "north.test:8443/docs\nmcp+https://south.test/mcp?tools=a,b\nwest.test\n";
    assert_eq!(members(text), ",north.test:8443 ,\"mcp+https://south.test/mcp?tools=a,b\" ,west.test");
    let (kept, _) = read_with(text, ListOptions { keep_paths: true, ..ListOptions::default() }).unwrap();
    assert!(kept.starts_with(",north.test:8443/docs "));
}

#[test]
fn what_is_no_list_is_refused_with_its_cause() {
    let cut_short = gzipped("north.test\nsouth.test\n");
    for (bytes, cause) in [
        (Vec::new(), "no domain was found"),
        (b"<!DOCTYPE html>\n<p>Visit\nnorth.test\n".to_vec(), "web page"),
        (b"n\0o\0r\0t\0h\0".to_vec(), "not text"),
        (b"domain,note\nnorth.test,\"open\nsouth.test,\n".to_vec(), "line 2 opens a quote"),
        ([&b"north.test\n"[..], &vec![b'x'; 2 << 20]].concat(), "line 2 is longer"),
        (cut_short[..cut_short.len() - 6].to_vec(), "cannot be read"),
        (zipped(&[("a.csv", "north.test"), ("b.csv", "south.test")]), "2 files"),
        (zipped(&[("[Content_Types].xml", ""), ("xl/workbook.xml", "")]), "save the sheet as CSV"),
        (b"[\"north.test\"]".to_vec(), "no MCP Registry listing"),
    ] {
        let refusal = refusal(bytes);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_registry_listing_gives_its_remote_endpoints() {
    let row = |host| format!(r#"{{"server":{{"remotes":[{{"type":"streamable-http","url":"https://{host}/mcp"}}]}}}}"#);
    let (north, south, local) = (row("north.test"), row("south.test"), r#"{"server":{"packages":[]}}"#);
    for text in [
        format!(r#"{{"servers":[{north},{local}],"metadata":{{"nextCursor":"a"}}}} {{"servers":[{south}]}}"#),
        format!("[{north},{local},{south}]"),
        format!("{north}\n{local}\n{south}\n"),
    ] {
        let (members, counts) = read_with(&text, ListOptions::default()).unwrap();
        assert_eq!(members, ",mcp+https://north.test/mcp ,mcp+https://south.test/mcp");
        assert!(counts.layout.ends_with("3 servers, 1 with no endpoint to check"), "{}", counts.layout);
    }
}

#[test]
fn every_seed_is_a_target() {
    let (_, counts) = read_with(seeds::TEXT, ListOptions { keep_paths: true, ..ListOptions::default() }).unwrap();
    assert_eq!(counts.first_rejections, []);
    assert!(counts.kept > 700);
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn any_text_is_refused_or_has_every_row_accounted_for(
        parts in prop::collection::vec(
            prop::sample::select(&["a.test", "b.test", "Domain", "rank", "1", "2.0", "é", ",", ";", "\t", " ", "\"", "#", "\n", "\n", "\r", "\u{feff}"][..]),
            0..24,
        ),
    ) {
        if let Ok((_, counts)) = read_with(parts.concat(), ListOptions::default()) {
            prop_assert!(counts.kept > 0);
            prop_assert_eq!(counts.read, counts.kept + counts.duplicates + counts.rejected);
        }
    }
}
