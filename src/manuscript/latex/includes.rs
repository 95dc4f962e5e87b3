//! The commands that name files: text, packages and bibliographies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::commands::Command;
use super::input::{Frame, Token, extent, spelling};
use super::lexer::Kind;
use super::macros::Meaning;
use super::reader::Reader;
use crate::manuscript::files::{MAX_INCLUDE_DEPTH, MAX_INCLUDES};
use crate::manuscript::{Backend, Database, Searched, Syntax};
use crate::text::{Source, Span, regex};

/// Files of abbreviations that TeX distributions install. They define no keys, so it is no loss if TeX is not here.
const STRING_FILES: [&str; 6] =
    ["IEEEabrv.bib", "IEEEfull.bib", "abbrv.bib", "mrabbrev.bib", "acmart.bib", "apj-jour.bib"];

/// Files of the distribution that documents are known to read after their preamble.
const TEX_FILES: [&str; 7] = ["glyphtounicode", "epsf", "xy", "xypic", "amssym", "amssym.def", "insbox"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inclusion {
    Input,
    InputIfExists,
    /// `\import{folder}{file}`. A sub-import is relative to the current one.
    Import {
        is_relative: bool,
    },
    /// A whole document, of which only the body is read.
    Subfile,
    Class,
    Package,
    /// `\PassOptionsToPackage`
    Options,
    /// `\bibliography{a,b}`
    Bibliography,
    /// `\addbibresource{a.bib}`
    Resource,
    /// `\putbib[a,b]`
    OptionalBibliography,
    /// `\externaldocument`, which can bring another document's keys.
    External,
    IncludeOnly,
}

impl Inclusion {
    pub fn of(name: &str) -> Option<Self> {
        Some(match name {
            "input" | "include" | "@input" | "includestandalone" | "loadglsentries" => Self::Input,
            "InputIfFileExists" => Self::InputIfExists,
            "import" | "inputfrom" | "includefrom" => Self::Import { is_relative: false },
            "subimport" | "subinputfrom" | "subincludefrom" => Self::Import { is_relative: true },
            "subfile" | "subfileinclude" => Self::Subfile,
            "documentclass" | "documentstyle" | "LoadClass" | "LoadClassWithOptions" => Self::Class,
            "usepackage" | "RequirePackage" | "RequirePackageWithOptions" => Self::Package,
            "PassOptionsToPackage" => Self::Options,
            "bibliography" | "nobibliography" | "defaultbibliography" | "bibselect" => Self::Bibliography,
            "addbibresource" | "addglobalbib" | "addsectionbib" => Self::Resource,
            "externaldocument" | "externalcitedocument" => Self::External,
            "includeonly" => Self::IncludeOnly,
            "putbib" | "newrefsection" => Self::OptionalBibliography,
            _ => return None,
        })
    }
}

impl<'a> Reader<'a, '_> {
    pub fn include(&mut self, command: Token<'a>, inclusion: Inclusion) {
        if self.try_include(command, inclusion).is_none() && !self.input.top.is_package {
            // The name is built by a loop or a command that we do not know.
            match inclusion {
                Inclusion::Bibliography | Inclusion::Resource => self.has_unread_bibliography = true,
                Inclusion::Input | Inclusion::Import { .. } | Inclusion::Subfile => {
                    self.manuscript.may_cite_more = true;
                }
                _ => {}
            }
        }
    }

    fn try_include(&mut self, command: Token<'a>, inclusion: Inclusion) -> Option<()> {
        self.input.skip("s");
        let options = self.input.optional().unwrap_or_default();
        let mut imports = self.input.top.imports.clone();
        match inclusion {
            Inclusion::Input | Inclusion::InputIfExists | Inclusion::Subfile => {
                let bare = |token: &Token| {
                    matches!(token.kind, Kind::Word | Kind::Symbol)
                        || (token.kind == Kind::Command && token.text == "jobname")
                };
                let written = self.input.group().unwrap_or_else(|| self.input.take_while(bare));
                let (place, name) = (extent(&written)?, self.spell(written)?);
                if inclusion == Inclusion::InputIfExists {
                    let branches = [self.input.argument()?, self.input.argument()?];
                    let is_absent = matches!(self.locate(&name, "tex"), Ok(None));
                    self.input.push(branches[usize::from(is_absent)].clone());
                    if is_absent {
                        return Some(());
                    }
                }
                if inclusion == Inclusion::Subfile {
                    imports
                        .extend(imports.last().unwrap_or(&self.root.folder).join(&name).parent().map(Path::to_owned));
                }
                self.read_text(&name, place, imports, command.text != "input");
            }
            Inclusion::Import { is_relative } => {
                let base = imports.last().filter(|_| is_relative).unwrap_or(&self.root.folder).clone();
                let folder = base.join(self.name()?);
                let written = self.input.group()?;
                let (place, name) = (extent(&written)?, self.spell(written)?);
                imports.push(folder);
                let outer = std::mem::replace(&mut self.input.top.imports, imports.clone());
                let found = self.locate(&name, "tex");
                self.input.top.imports = outer;
                self.open_text(found, &name, place, imports, true);
            }
            Inclusion::Class | Inclusion::Package => {
                let names = self.name()?;
                self.input.skip("o");
                if inclusion == Inclusion::Class && self.in_document {
                    self.skip_preamble();
                } else {
                    if inclusion == Inclusion::Class {
                        self.manuscript.classes.push(names.clone());
                    }
                    self.is_whole |= inclusion == Inclusion::Class && names != "subfiles";
                    names.rsplit(',').for_each(|name| self.load_package(name.trim(), inclusion, &spelling(&options)));
                }
            }
            Inclusion::External | Inclusion::IncludeOnly => {
                self.input.skip("om");
                self.may_borrow_bibliography |= inclusion == Inclusion::External;
                self.has_include_only |= inclusion == Inclusion::IncludeOnly;
            }
            Inclusion::Options => {
                let (options, package) = (self.name()?, self.name()?);
                self.note_backend(&package, &options);
            }
            Inclusion::Bibliography | Inclusion::Resource => {
                let written = self.input.group()?;
                if inclusion == Inclusion::Resource {
                    self.note_backend("biblatex", "");
                }
                self.manuscript.references.lists += usize::from(inclusion == Inclusion::Bibliography);
                self.name_bibliographies(written, inclusion == Inclusion::Bibliography)?;
            }
            Inclusion::OptionalBibliography => {
                self.manuscript.references.lists += 1;
                self.name_bibliographies(options, true)?;
            }
        }
        Some(())
    }

    pub fn name_bibliographies(&mut self, written: Vec<Token<'a>>, is_list: bool) -> Option<()> {
        let place = extent(&written)?;
        let names = self.spell(written)?;
        for name in names.split(|c| is_list && c == ',').map(str::trim).filter(|name| !name.is_empty()) {
            let offset = place.text().find(name).map(|at| place.range.start + at);
            self.add_database(
                name,
                offset.map_or_else(|| place.clone(), |start| place.source.span(start..start + name.len())),
            );
        }
        Some(())
    }

    fn add_database(&mut self, name: &str, place: Span) {
        let syntax = Syntax::of(Path::new(name)).filter(|&syntax| syntax == Syntax::Ris).unwrap_or(Syntax::Bibtex);
        let found = match glob::Pattern::new(name).ok().filter(|_| name.contains(['*', '?'])) {
            Some(pattern) => {
                let folder =
                    self.root.folder.join(name).parent().map(|folder| self.files.list(folder)).unwrap_or_default();
                let matching = folder
                    .iter()
                    .filter(|path| path.strip_prefix(&self.root.folder).is_ok_and(|path| pattern.matches_path(path)));
                Ok(matching.filter_map(|path| self.files.probe(path)).map(|source| source.whole()).collect_vec())
            }
            None if name.contains("://") => {
                self.has_unread_bibliography = true;
                return;
            }
            None => self.locate(name, "bib").map(Vec::from_iter),
        };
        let file = if Path::new(name).extension().is_some() { name.to_owned() } else { format!("{name}.bib") };
        match found {
            Ok(spans)
                if spans.is_empty()
                    && (STRING_FILES.contains(&file.as_str())
                        || self.is_conditional()
                        || self.input.top.is_package) =>
            {
                self.may_borrow_bibliography = true;
            }
            Ok(spans) if spans.is_empty() => {
                self.manuscript.add_missing(place, format!("the bibliography {file} was not found"), true);
            }
            Ok(spans) => {
                let databases = &mut self.manuscript.references.databases;
                let new = spans
                    .into_iter()
                    .filter(|span| !databases.iter().any(|known| known.span.place() == span.place()))
                    .collect_vec();
                databases.extend(new.into_iter().map(|span| Database { span, syntax }));
            }
            Err(error) => {
                self.manuscript.add_missing(place, format!("cannot read the bibliography {file}: {error:#}"), true);
            }
        }
    }

    /// Falls back on the `.bbl` when a database is absent, as arXiv's build does. Returns whether there is TeX to read.
    pub fn open_bbl(&mut self) -> bool {
        let references = &self.manuscript.references;
        let is_biblatex_without_data = self.uses_biblatex && references.databases.is_empty();
        if !is_biblatex_without_data && !self.manuscript.missing.iter().any(|missing| missing.is_bibliography) {
            return false;
        }
        let Some(bbl) = self.files.probe(&self.root.folder.join(self.job_name() + ".bbl")) else { return false };
        self.manuscript.missing.retain(|missing| !missing.is_bibliography);
        if bbl.text().contains("\\entry{") {
            self.manuscript.references.databases.push(Database::file(&bbl, Syntax::Bbl));
            return false;
        }
        self.manuscript.add_file(&bbl);
        self.input.open(self.frame(&bbl.whole()));
        true
    }

    fn note_backend(&mut self, package: &str, options: &str) {
        if package.starts_with("biblatex") {
            let backend = &mut self.manuscript.references.backend;
            match regex!(r"backend\s*=\s*(\w+)").captures(options) {
                Some(named) => *backend = if named[1].starts_with("bibtex") { Backend::Bibtex } else { Backend::Biber },
                None if !self.uses_biblatex => *backend = Backend::Biber,
                None => {}
            }
            self.uses_biblatex = true;
        }
    }

    /// Reads the definitions of a package or class that is part of the project.
    fn load_package(&mut self, name: &str, inclusion: Inclusion, options: &str) {
        self.note_backend(name, options);
        if name == "todonotes" && options.contains("disable") {
            self.set_meaning("todo", Some(Meaning::Builtin(Command::Layout("om"))));
        }
        let file = format!("{name}.{}", if inclusion == Inclusion::Class { "cls" } else { "sty" });
        // These are understood without reading them, and projects often carry copies.
        let is_understood =
            ["natbib", "biblatex", "apacite", "harvard", "comment", "import", "etoolbox", "ifthen", "url", "hyperref"]
                .contains(&name);
        if !is_understood
            && let Ok(Some(span)) = self.locate(&file, "")
            && !self.manuscript.uses(span.path())
            && self.input.below.len() < MAX_INCLUDE_DEPTH
        {
            self.manuscript.add_file(&span.source);
            self.open_file(Frame { is_package: true, ..self.frame(&span) });
        }
    }

    fn read_text(&mut self, name: &str, place: Span, imports: Vec<PathBuf>, is_division: bool) {
        let found = self.locate(name, "tex");
        self.open_text(found, name, place, imports, is_division);
    }

    fn open_text(
        &mut self,
        found: Result<Option<Span>>,
        name: &str,
        place: Span,
        imports: Vec<PathBuf>,
        is_division: bool,
    ) {
        let is_open = |span: &Span| {
            self.input.below.iter().chain([&self.input.top]).any(|frame| {
                frame.source.path() == span.path() && span.range.contains(&frame.unread.start.saturating_sub(1))
            })
        };
        self.opened += 1;
        let message = match found {
            Ok(Some(span)) if is_open(&span) && span.range.start == 0 => format!("{name} includes itself"),
            Ok(Some(_)) if self.input.below.len() >= MAX_INCLUDE_DEPTH => {
                format!("{name} is past the limit of {MAX_INCLUDE_DEPTH} nested files")
            }
            Ok(Some(_)) if self.opened == MAX_INCLUDES => {
                format!("{name} is past the limit of {MAX_INCLUDES} inclusions")
            }
            Ok(Some(_)) if self.opened > MAX_INCLUDES => return,
            Ok(Some(span)) => {
                if is_division {
                    self.end_paragraph();
                }
                self.manuscript.add_file(&span.source);
                return self.open_file(Frame { imports, is_package: self.input.top.is_package, ..self.frame(&span) });
            }
            // A preamble also reads files of the TeX distribution, which need not be installed here.
            Ok(None)
                if !self.in_document || self.is_conditional() || TEX_FILES.contains(&name.trim_end_matches(".tex")) =>
            {
                return;
            }
            // A chapter that is left out need not be there.
            Ok(None) if is_division && self.has_include_only => return self.manuscript.may_cite_more = true,
            Ok(None) => format!("{name} was not found"),
            Err(error) => format!("cannot read {name}: {error:#}"),
        };
        // Keys may be defined in a file that is named like a list of references.
        let is_bibliography = regex!(r"(?i)\.bbl$|(^|/)(bib|refs?\b|references)[^/]*$").is_match(name);
        self.manuscript.add_missing(place, message, is_bibliography);
    }

    fn frame(&self, span: &Span) -> Frame<'a> {
        Frame::new(self.sources.alloc(Arc::clone(&span.source)), span.range.clone())
    }

    /// Finds a file as TeX would: in the folders of `\import`, in the root's, and on the search path.
    pub fn locate(&self, name: &str, extension: &str) -> Result<Option<Span>> {
        let name = name.trim_matches('"');
        let extended =
            (!extension.is_empty() && !name.ends_with(&format!(".{extension}"))).then(|| format!("{name}.{extension}"));
        let names = extended.into_iter().chain([name.to_owned()]).collect_vec();
        let folders = self
            .input
            .top
            .imports
            .iter()
            .rev()
            .chain([&self.root.folder])
            .cloned()
            .chain(self.input_path())
            .collect_vec();
        let written = names.iter().find_map(|name| self.written_files.get(name.trim_start_matches("./")));
        if let Some(span) = written {
            return Ok(Some(span.clone()));
        }
        let kind = if extension == "bib" { Searched::Bibliography } else { Searched::Input };
        let in_project = folders.iter().cartesian_product(&names).map(|(folder, name)| folder.join(name));
        let elsewhere = names.iter().filter_map(|name| self.files.search(name, kind, &self.root.folder));
        let found: Option<Arc<Source>> =
            in_project.chain(elsewhere).find_map(|path| self.files.read_any_case(&path).transpose()).transpose()?;
        Ok(found.map(|source| source.whole()))
    }

    /// The folders of `\input@path`, which is a list of groups.
    fn input_path(&self) -> Vec<PathBuf> {
        let Some(Meaning::Macro(path)) = self.meanings.get("input@path") else { return Vec::new() };
        path.body
            .split(|token| token.kind == Kind::Close)
            .map(|folder| self.root.folder.join(spelling(folder)))
            .collect()
    }

    pub fn job_name(&self) -> String {
        self.root.source.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
