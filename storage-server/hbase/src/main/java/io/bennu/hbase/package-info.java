/** Bennu on Apache HBase. A region server sees only {@link io.bennu.hbase.BennuCoprocessor}. */
package io.bennu.hbase;
