<?xml version="1.0" encoding="UTF-8"?>
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation>
      <PMID Version="1">1</PMID>
      <Article>
        <ArticleTitle>A wide <i>left</i> ventricle.</ArticleTitle>
        <Abstract>
          <AbstractText Label="AIM">We measured Ca<sup>2+</sup> in µmol.</AbstractText>
          <AbstractText Label="RESULTS">It rose, p &lt; 0.05.</AbstractText>
        </Abstract>
        <Language>eng</Language>
      </Article>
      <MeshHeadingList>
        <MeshHeading>
          <DescriptorName MajorTopicYN="Y">Cardiomyopathy, Dilated</DescriptorName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName MajorTopicYN="N">Myocarditis</DescriptorName>
        </MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID Version="1">2</PMID>
      <Article>
        <ArticleTitle>Thick walls in one family.</ArticleTitle>
        <Abstract><AbstractText>Three generations were scanned.</AbstractText></Abstract>
        <Language>ger</Language>
      </Article>
      <MeshHeadingList>
        <MeshHeading>
          <DescriptorName MajorTopicYN="N">Cardiomyopathy, Hypertrophic, Familial</DescriptorName>
          <QualifierName MajorTopicYN="N">diagnosis</QualifierName>
          <QualifierName MajorTopicYN="Y">genetics</QualifierName>
        </MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID Version="1">3</PMID>
      <Article>
        <ArticleTitle>A letter on fever.</ArticleTitle>
        <Language>eng</Language>
      </Article>
      <MeshHeadingList>
        <MeshHeading><DescriptorName MajorTopicYN="Y">Myocarditis</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID Version="1">4</PMID>
      <Article>
        <ArticleTitle>A lump.</ArticleTitle>
        <Abstract><AbstractText>It was benign.</AbstractText></Abstract>
        <Language>eng</Language>
      </Article>
      <MeshHeadingList>
        <MeshHeading><DescriptorName MajorTopicYN="Y">Neoplasms</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedBookArticle>
    <BookDocument>
      <PMID Version="1">5</PMID>
      <Book><BookTitle>A book of hearts</BookTitle></Book>
      <Language>eng</Language>
      <Abstract><AbstractText>Not yet indexed.</AbstractText></Abstract>
    </BookDocument>
  </PubmedBookArticle>
</PubmedArticleSet>
