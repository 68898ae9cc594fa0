<?xml version="1.0" encoding="UTF-8"?>
<!-- Bennu's driver definition for DBeaver. See dbeaver.md. -->
<drivers>
  <provider id="generic">
    <driver id="bennu" name="Bennu" class="io.bennu.jdbc.BennuDriver"
            url="jdbc:bennu://{host}[:{port}]" port="7477" categories="sql,bigdata"
            description="A SQL database for wide-column data" custom="true" allowsEmptyPassword="true">
      <library type="jar" path="/path/to/bennu-jdbc.jar" custom="true"/>
      <parameter name="omit-catalog" value="true"/>
      <parameter name="supports-references" value="false"/>
      <parameter name="supports-truncate" value="true"/>
      <parameter name="supports-multi-insert" value="true"/>
    </driver>
    <driver id="bennu_no_schema" name="Bennu (no schema)" class="io.bennu.jdbc.BennuDriver"
            url="jdbc:bennu://{host}[:{port}]" port="7477" categories="sql,bigdata"
            description="Bennu's tables that have no schema" custom="true" allowsEmptyPassword="true">
      <library type="jar" path="/path/to/bennu-jdbc.jar" custom="true"/>
      <parameter name="omit-catalog" value="true"/>
      <parameter name="omit-schema" value="true"/>
      <parameter name="supports-references" value="false"/>
      <parameter name="supports-truncate" value="true"/>
      <parameter name="supports-multi-insert" value="true"/>
    </driver>
  </provider>
</drivers>
