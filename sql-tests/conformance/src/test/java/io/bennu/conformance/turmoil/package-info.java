/** Transfers and audits that go on while a cluster is shaken. */
package io.bennu.conformance.turmoil;
