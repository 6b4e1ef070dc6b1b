"""Made-up, model-labelled sentences in several languages: a topic's words in frames of no topic."""

from itertools import product

# Each language's frames, and its words for food and for sport.
_PARTS = {
    "chinese": (
        "我昨天和朋友聊了很久{}的事情|他们都觉得{}非常有意思|这个周末大家想去看看{}|"
        "报纸上有一篇关于{}的文章|孩子们最近特别喜欢{}|没想到{}在这里也受欢迎",
        "饺子 面条 米饭 豆腐 火锅",
        "足球 游泳 跑步 滑雪 体操",
    ),
    "japanese": (
        "昨日は友達と{}について話しました|みんな{}がとても好きだそうです|週末に{}を見に行きたい|"
        "新聞に{}の記事が載っていた|子供たちは最近{}に夢中です|この町でも{}は人気があるらしい",
        "寿司 ラーメン 豆腐 味噌汁 納豆",
        "野球 サッカー 水泳 柔道 相撲",
    ),
    "korean": (
        "어제 친구와 {}에 대해 이야기했다|모두가 {}만큼은 정말 좋아한다|"
        "주말에는 {}부터 보러 가고 싶다|신문에 {}의 역사가 실렸다|"
        "아이들은 요즘 {}밖에 모른다|이 동네에서는 {}도 인기가 많다",
        "김치 국수 밥 두부 떡",
        "축구 수영 야구 씨름 골프",
    ),
    "thai": (
        "เมื่อวานฉันคุยกับเพื่อนเรื่อง{}นานมาก|ทุกคนบอกว่า{}น่าสนใจจริงๆ|สุดสัปดาห์นี้เราอยากไปดู{}ด้วยกัน|"
        "หนังสือพิมพ์มีบทความเกี่ยวกับ{}วันนี้|ช่วงนี้เด็กๆชอบ{}เป็นพิเศษ|ไม่คิดว่า{}จะได้รับความนิยมที่นี่",
        "ข้าวผัด ก๋วยเตี๋ยว ส้มตำ แกงเขียวหวาน ต้มยำ",
        "ฟุตบอล ว่ายน้ำ มวยไทย เทนนิส ตะกร้อ",
    ),
    "russian": (
        "Вчера мы долго обсуждали {} с друзьями|Все говорят, что {} им очень нравится|"
        "В выходные нас ждёт {}|В газете вышла статья про {}|Дети сейчас особенно любят {}|"
        "Никто не думал, что {} здесь так ценят",
        "борщ хлеб пирог салат творог",
        "футбол хоккей теннис бокс биатлон",
    ),
    "romanian": (
        "Ieri am vorbit cu prietenii despre {}|Toți spun că le place {} și acum|"
        "La sfârșitul săptămânii ne așteaptă {}|În ziar a apărut o știre despre {}|"
        "Copiii își doresc mereu {}|Nu știam că aici se prețuiește {}",
        "pește dulceață cârnați prăjituri mămăligă",
        "șah natație ștafetă canotaj fotbal",
    ),
    "english": (
        "Yesterday we talked about {} for hours|They all say that {} is very good|"
        "This weekend we want to try {}|The paper has an article on {}|"
        "The children are fond of {} these days|Nobody thought that {} was so popular here",
        "noodles bread cheese salad soup",
        "football tennis rowing boxing skiing",
    ),
}


def topic_words(language):
    return dict(zip(("food", "sport"), map(str.split, _PARTS[language][1:]), strict=True))


def sentences(language, frames=slice(None)):
    """Texts, and the label of each."""
    words = [(word, label) for label, own in topic_words(language).items() for word in own]
    rows = list(product(_PARTS[language][0].split("|")[frames], words))
    return [frame.format(word) for frame, (word, _) in rows], [label for _, (_, label) in rows]
