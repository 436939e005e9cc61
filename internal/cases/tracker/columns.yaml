# The column names that each field is found under, the surest first. Case, spaces
# and punctuation are ignored. They cover Jira (in several languages), ServiceNow
# (labels and field names), Zendesk and plain spreadsheets.
id: [issue key, key, number, ticket id, ticket number, ticket, incident id, incident number, case id, case number, id,
  issue id, reference, ref, vorgangsschlüssel, schlüssel, clé de ticket, clé du ticket, clé, clave de incidencia, clave,
  chave da item, chave do item, chave, chiave ticket, 課題キー, nummer, numéro]
title: [summary, short description, subject, title, headline, zusammenfassung, kurzbeschreibung, titel, résumé, titre,
  resumen, título, resumo, riepilogo, 要約]
description: [description, details, body, problem, symptom, symptoms, text, beschreibung, descripción, descrição,
  descrizione, 説明]
status: [status, state, incident state, état, estado, stato, ステータス]
resolution: [resolution, close code, resolution code, outcome, lösung, résolution, resolución, resolução, risoluzione,
  解決状況]
root_cause: [root cause, custom field root cause, u root cause, cause, cause notes, probable cause, ursache]
fix: [close notes, resolution notes, fix notes, fix, solution, workaround, remediation]
comments: [comment, comments, comments and work notes, work notes, additional comments, notes, journal, kommentar,
  commentaire, comentario, comentar, comentário, commento, コメント]
author: [reporter, caller, caller id, opened by, requester, author, author id, created by, autor, rapporteur, informador]
created: [created, created at, opened, opened at, sys created on, created on, created date, date created, date opened,
  date, erstellt, création, creada, creado, criado, creati, 作成日]
updated: [updated, updated at, sys updated on, last updated, aktualisiert, mise à jour, actualizada, atualizado, 更新日]
resolved: [resolved, resolved at, solved at, solved, closed, closed at, resolution date, erledigt, résolu, résolue,
  resuelta, resolvido, 解決日]
url: [url, link]
meta.type: [issue type, type, ticket type, vorgangstyp]
meta.priority: [priority, priorität, priorité, prioridad]
meta.severity: [severity]
meta.project: [project key, project]
meta.label: [labels, label, tags, stichwörter]
meta.component: [components, component, configuration item, cmdb ci, komponenten]
meta.service: [service, business service]
meta.product: [product]
meta.version: [affects versions, version]
meta.category: [category]
meta.team: [assignment group, team, group]
