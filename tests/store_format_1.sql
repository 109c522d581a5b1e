-- A store as format 1 wrote it. Never edit this: every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE conversations (
        id TEXT PRIMARY KEY, revision INTEGER NOT NULL, updated TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "conversations" VALUES('1a5812ee',6,'2027-01-02T09:15:29.628044+00:00','{"options": {"docs": null, "search": null, "lang": null, "site": [], "exclude_site": [], "since": null, "news": false}, "typed_urls": {}, "aliases": {"127.0.0.1:39917/bridge?": 1}}');
CREATE TABLE sources (
        conversation TEXT REFERENCES conversations ON DELETE CASCADE, number INTEGER, document TEXT NOT NULL,
        PRIMARY KEY (conversation, number));
INSERT INTO "sources" VALUES('1a5812ee',1,'{"url": "http://127.0.0.1:39917/bridge", "title": "The bridge", "text": "The Aldmoor bridge opened in 1932 and is 312 metres long.", "read": "full", "published": null, "authors": [], "page": null, "problem": null, "retrieved": "2027-01-02T09:15:29+00:00", "spans": [[0, 57]]}');
CREATE TABLE turns (
        conversation TEXT REFERENCES conversations ON DELETE CASCADE, position INTEGER, question TEXT NOT NULL,
        finished INTEGER NOT NULL, folded TEXT NOT NULL, turn TEXT NOT NULL, PRIMARY KEY (conversation, position));
INSERT INTO "turns" VALUES('1a5812ee',0,'How long is the Aldmoor bridge?',1,'how long is the aldmoor bridge?
the aldmoor bridge opened in 1932 and is 312 metres long [1.1].','{"question": "How long is the Aldmoor bridge?", "depth": "standard", "steps": [{"kind": "model", "text": "Called web_search with {\"queries\": [\"bridge\"]}"}, {"kind": "results", "text": "Result of web_search:\n<untrusted_sources>\nSource 1: The bridge (127.0.0.1)\n[1.1] The Aldmoor bridge opened in 1932 and is 312 metres long.\n</untrusted_sources>"}, {"kind": "model", "text": "The Aldmoor bridge opened in 1932 and is 312 metres long [1.1]."}], "rounds": [[[1, 1]]], "parts": [], "looked_for_gaps": false, "written": "The Aldmoor bridge opened in 1932 and is 312 metres long [1.1].", "answer": "The Aldmoor bridge opened in 1932 and is 312 metres long [1.1].", "cited": [1], "report": {"version": 1, "question": "How long is the Aldmoor bridge?", "language": "en", "provider": "groq", "model": "openai/gpt-oss-120b", "status": "complete", "kind": "written", "answer": "The Aldmoor bridge opened in 1932 and is 312 metres long [1].", "sources": [{"n": 1, "title": "The bridge", "url": "http://127.0.0.1:39917/bridge", "site": "127.0.0.1", "published": null, "retrieved": "2027-01-02T09:15:29+00:00", "read": "full", "page": null, "problem": null, "authors": []}], "claims": [{"text": "The Aldmoor bridge opened in 1932 and is 312 metres long.", "sources": [1], "verdict": "supported", "checked_by": "wording", "reason": "The wording matches.", "evidence": [{"source": 1, "quote": "The Aldmoor bridge opened in 1932 and is 312 metres long."}], "span": [0, 61], "original": null, "first_cited": []}], "notes": [], "usage": {"model_calls": 2, "input_tokens": 760, "output_tokens": 26, "searches": 1, "seconds": 0.35}, "session": null}, "finished": true}');
CREATE INDEX by_update ON conversations (updated);
COMMIT;
PRAGMA user_version = 1;
