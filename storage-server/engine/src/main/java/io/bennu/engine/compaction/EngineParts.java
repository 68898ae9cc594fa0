package io.bennu.engine.compaction;

import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.disk.Log;

/** The parts of one database that compaction works on. */
public record EngineParts(
    KeyValueStore entries,
    BlobStore blobs,
    Log log,
    Catalog catalog,
    Timeline timeline,
    Readers readers) {}
