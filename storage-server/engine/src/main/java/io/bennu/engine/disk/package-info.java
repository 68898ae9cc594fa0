/** All that touches files: the data folder, the commit log, the page files and RocksDB. */
package io.bennu.engine.disk;
