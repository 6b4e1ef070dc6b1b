<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd">
<DescriptorRecordSet LanguageCode = "eng">
<DescriptorRecord DescriptorClass = "1">
  <DescriptorUI>D006331</DescriptorUI>
  <DescriptorName><String>Heart Diseases</String></DescriptorName>
  <TreeNumberList><TreeNumber>C14.280</TreeNumber></TreeNumberList>
</DescriptorRecord>
<DescriptorRecord DescriptorClass = "1">
  <DescriptorUI>D009202</DescriptorUI>
  <DescriptorName><String>Cardiomyopathies</String></DescriptorName>
  <SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo>
    <DescriptorUI>D009206</DescriptorUI>
    <DescriptorName><String>Myocardium</String></DescriptorName>
  </DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>
  <TreeNumberList><TreeNumber>C14.280.238</TreeNumber></TreeNumberList>
  <ConceptList>
    <Concept PreferredConceptYN="Y">
      <ConceptName><String>Cardiomyopathies</String></ConceptName>
      <TermList>
        <Term><String>Cardiomyopathies</String></Term>
        <Term><String>Myocardial Diseases</String></Term>
      </TermList>
    </Concept>
    <Concept PreferredConceptYN="N">
      <TermList><Term><String>Cardiomyopathies, Primary</String></Term></TermList>
    </Concept>
  </ConceptList>
</DescriptorRecord>
<DescriptorRecord DescriptorClass = "1">
  <DescriptorUI>D009205</DescriptorUI>
  <DescriptorName><String>Myocarditis</String></DescriptorName>
  <TreeNumberList><TreeNumber>C14.280.238.625</TreeNumber></TreeNumberList>
</DescriptorRecord>
<DescriptorRecord DescriptorClass = "3">
  <DescriptorUI>D005260</DescriptorUI>
  <DescriptorName><String>Female</String></DescriptorName>
</DescriptorRecord>
</DescriptorRecordSet>
