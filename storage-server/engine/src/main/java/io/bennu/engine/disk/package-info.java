/** Everything that touches files: the data folder, the commit log and RocksDB. */
package io.bennu.engine.disk;
