//! Skills, their versions and their files.

use axum::Json;
use serde::{Deserialize, Serialize};
use skillcensus_crawler::store::read::{File, KnownSkill, Page, Version, Window};
use utoipa::{IntoParams, ToSchema};

use crate::app::App;
use crate::http::{JsonPage, Path, Query};
use crate::lookup::{find_skill, find_version};
use crate::params::{Paging, SkillParams};
use crate::problem::{Problem, Result};
use crate::view::diff::{self, FileDiff};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct SkillId {
    /// A skill's id.
    #[param(example = 1)]
    id: i32,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct VersionPath {
    /// A skill's id.
    #[param(example = 1)]
    id: i32,
    /// A version's number, from 1.
    #[param(example = 1)]
    number: i32,
}

#[derive(Serialize, ToSchema)]
pub(super) struct FileWithText {
    #[serde(flatten)]
    file: File,
    /// It belongs to its publisher, and is untrusted. Null unless `has_text`. Bytes that are not valid text become U+FFFD.
    text: Option<String>,
}

/// Search skills
#[utoipa::path(get, path = "/api/v1/skills", tag = "Skills", params(SkillParams, Paging),
    responses((status = 200, description = "By name; with `q`, matching names come first.", body = Page<KnownSkill>)))]
pub(super) async fn list_skills(app: App, Query(params): Query<SkillParams>, window: Window) -> JsonPage<KnownSkill> {
    Ok(Json(app.read.skills(&params.filter()?, &window).await?))
}

/// One skill
///
/// Its client verdicts and their reasons are in its target's report.
#[utoipa::path(get, path = "/api/v1/skills/{id}", tag = "Skills", params(SkillId),
    responses((status = 200, description = "As last seen.", body = KnownSkill)))]
pub(super) async fn get_skill(app: App, Path(SkillId { id }): Path<SkillId>) -> Result<Json<KnownSkill>> {
    Ok(Json(find_skill(&app, id).await?))
}

/// A skill's versions
#[utoipa::path(get, path = "/api/v1/skills/{id}/versions", tag = "Skills", params(SkillId, Paging),
    responses((status = 200, description = "Newest first.", body = Page<Version>)))]
pub(super) async fn list_versions(app: App, Path(SkillId { id }): Path<SkillId>, window: Window) -> JsonPage<Version> {
    let skill = find_skill(&app, id).await?;
    Ok(Json(app.read.versions(&skill, &window).await?))
}

/// A version's files
#[utoipa::path(get, path = "/api/v1/skills/{id}/versions/{number}/files", tag = "Skills", params(VersionPath, Paging),
    responses((status = 200, description = "By path.", body = Page<File>)))]
pub(super) async fn list_files(
    app: App,
    Path(VersionPath { id, number }): Path<VersionPath>,
    window: Window,
) -> JsonPage<File> {
    let skill = find_skill(&app, id).await?;
    Ok(Json(app.read.files(&find_version(&app, &skill, number).await?, &window).await?))
}

/// One file, with its text
#[utoipa::path(get, path = "/api/v1/skills/{id}/versions/{number}/files/{position}", tag = "Skills",
    params(VersionPath, ("position" = i32, Path, description = "A file's `position`.", example = 1)),
    responses((status = 200, description = "Fetched text is only ever given inside JSON.", body = FileWithText)))]
pub(super) async fn get_file(
    app: App,
    Path((id, number, position)): Path<(i32, i32, i32)>,
) -> Result<Json<FileWithText>> {
    let version = find_version(&app, &find_skill(&app, id).await?, number).await?;
    let file = app.read.file(&version, Some(position)).await?;
    let file = file.ok_or_else(|| Problem::not_found("This version has no such file."))?;
    Ok(Json(FileWithText { text: app.read.text(&file).await?, file }))
}

/// What a version changed
///
/// Against the version that it replaced at the same path. For the first version, every file is new.
#[utoipa::path(get, path = "/api/v1/skills/{id}/versions/{number}/diff", tag = "Skills", params(VersionPath, Paging),
    responses((status = 200, description = "The files that differ, by path.", body = Page<FileDiff>)))]
pub(super) async fn list_differences(
    app: App,
    Path(VersionPath { id, number }): Path<VersionPath>,
    window: Window,
) -> JsonPage<FileDiff> {
    let skill = find_skill(&app, id).await?;
    Ok(Json(diff::against_previous(&app, &find_version(&app, &skill, number).await?, &window).await?))
}
