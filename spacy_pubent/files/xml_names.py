"""Names of XML itself, as ElementTree spells them."""

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
