"""Stop lists that hold function words only, so that no word which can tell a topic is lost.

They are articles, pronouns, prepositions, conjunctions and the auxiliary verbs. A form that is
also a common noun is left out, such as French "été" or Spanish "estado".
"""

FUNCTION_WORDS = {
    "arabic": """
        في من إلى الى على عن مع حتى منذ بين عند لدى نحو خلال حول دون ضد بعد قبل فوق تحت و ف ب ل ك
        أو او أم ثم بل لكن لكي كي لأن لان إذا اذا إذ لو أن إن ان أما إما كما حيث بينما عندما إلا الا
        لا لم لن ما ليس ليست قد لقد سوف هل يا أنا انا نحن أنت انت أنتم هو هي هم هن هما هذا هذه ذلك
        تلك هؤلاء أولئك هنا هناك الذي التي الذين اللذان اللتان اللواتي ماذا متى أين كيف لماذا كم أي
        اي كل بعض غير أيضا أيضاً ايضا كان كانت كانوا يكون تكون له لها لهم لنا لي لك به بها بهم فيه
        فيها فيهم منه منها منهم عليه عليها عليهم عنه عنها إليه إليها معه معها أنه أنها إنه إنها انه
        انها وفي ومن وعلى وإلى وعن ومع وهو وهي وقد ولا ولم وما وأن وإن وكان وكانت وهذا وهذه ولكن
        والتي والذي بأن فإن فقد مما بما فيما لهذا بهذا لذلك كذلك
    """,
    "danish": """
        en et den det de denne dette disse jeg mig min mit mine du dig din dit dine han ham hans hun
        hende hendes dens dets vi os vores i jer jeres dem deres sig sin sit sine man selv der som
        hvem hvad hvilken hvilket hvilke hvor hvordan hvorfor hvornår her og eller men at om hvis
        fordi da når mens end så både af ad efter for fra før gennem hos med mellem mod over på til
        uden under ved ind ud op ned er var være været blive bliver blev blevet have har havde haft
        kan kunne skal skulle vil ville må måtte ikke også kun jo nu meget alle alt hver nogen noget
        nogle ingen anden andet andre sådan
    """,
    "dutch": """
        de het een deze die dit dat ik mij me mijn jij je jou jouw u uw hij hem zijn zij ze haar wij
        we ons onze jullie hen hun zich zelf men er hier daar wie wat welk welke waar hoe waarom
        wanneer en of maar want dus omdat als dan toen terwijl hoewel zodat aan achter bij door in
        met na naar om onder op over per sinds te ten ter tegen tijdens tot tussen uit van vanaf
        voor zonder ben bent is was waren geweest heb hebt heeft hebben had hadden gehad word wordt
        worden werd werden geworden kan kunt kunnen kon konden zal zullen zou zouden moet moeten mag
        wil niet geen ook nog al wel zo nu toch alle alles elk elke iets niets iemand andere
    """,
    "finnish": """
        minä minun minua minulla minulle sinä sinun sinua sinulla sinulle hän hänen häntä hänet
        hänellä hänelle hänestä me meidän meitä meillä meille te teidän teitä teillä teille he
        heidän heitä heillä heille se sen sitä siinä siitä siihen sillä sille siksi ne niiden niitä
        niissä niistä niihin niillä niille tämä tämän tätä tässä tästä tähän tällä tälle nämä näiden
        näitä näissä näistä tuo tuon nuo joka jonka jota jossa josta johon jolla jolle jotka joiden
        joita joissa joista mikä minkä mitä missä mistä mihin mitkä miten miksi milloin kuka kenen
        kuinka itse ja sekä tai vai eli mutta vaan että jotta koska kun jos vaikka kuin kanssa
        mukaan ennen jälkeen ilman kautta yli olla olen olet on olemme olette ovat olin olit oli
        olimme olivat olisi ollut olleet ole en et ei emme ette eivät eikä myös vain jo vielä niin
        nyt kaikki jokin joku
    """,
    "french": """
        le la les l un une des du de d au aux ce cet cette ces c ceci cela ça celui celle ceux
        celles je j me m moi tu te t toi il elle on nous vous ils elles se s soi lui leur leurs eux
        y en mon ma mes ton ta tes son sa ses notre nos votre vos qui que qu quoi dont où quel
        quelle quels quelles lequel laquelle comment pourquoi quand et ou mais donc ni si comme
        parce lorsque lorsqu puisque à après avant avec chez contre dans depuis entre jusqu par
        pendant pour sans selon sous sur vers être suis es est sommes êtes sont étais était étaient
        sera seront serait soit fut avoir ai as a avons avez ont avais avait avaient aura aurait
        ait ayant ne n pas plus aussi très même tout toute tous toutes chaque autre autres ici là
    """,
    "german": """
        der die das den dem des ein eine einen einem einer eines kein keine keinen keinem keiner
        dieser diese dieses diesen diesem dies jener jene jeder jede jedes jeden jedem alle allen
        aller alles ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich man
        selbst mein meine meinen meinem meiner dein deine sein seine seinen seinem seiner seines
        ihre ihren ihrem ihrer ihres unser unsere unseren euer eure wer wen wem was welcher welche
        welches dessen deren denen wo wie wann warum da dort hier dabei dafür damit daran darauf
        davon dazu und oder aber denn sondern doch dass weil wenn als ob obwohl während sowie also
        dann ab an am auf aus bei beim bis durch für gegen hinter in im ins mit nach neben ohne seit
        über um unter von vom vor wegen zu zum zur zwischen bin bist ist sind seid war gewesen sei
        wäre haben habe hast hat habt hatte hatten hätte werden werde wirst wird wurde wurden würde
        worden kann können konnte könnte muss müssen soll sollen sollte will wollen darf nicht
        nichts auch noch nur schon so sehr etwas andere anderen
    """,
    "hungarian": """
        a az egy ez ezt azt ezek azok ennek annak ebben abban ezzel azzal erre arra ezért azért
        ilyen olyan én te ő mi ti ők engem téged őt minket őket nekem neked neki nekünk nekik vele
        benne maga magát aki akik ami amit amely amelyek amelyet ahol ahogy amikor ki mit melyik
        milyen hol hogyan miért mikor itt ott így úgy és s vagy de hanem hogy mert ha mint mivel
        míg bár pedig azonban tehát illetve valamint is sem se nem ne alatt által előtt után felé
        között mellett miatt nélkül szerint ellen óta át be el fel le meg van vannak vagyok vagyunk
        volt voltak volna lesz lett lenne lenni nincs kell lehet csak már még majd akkor nagyon
        minden más valami semmi
    """,
    "italian": """
        il lo la i gli le l un uno una di d del dello della dei degli delle dell a ad al allo alla
        ai agli alle all da dal dallo dalla dai dagli dalle dall in nel nello nella nei negli nelle
        nell su sul sullo sulla sui sugli sulle sull con col per tra fra senza contro dopo io me mi
        tu te ti lui lei egli esso essa noi ci c voi vi loro essi si sé ne mio mia miei mie tuo tua
        tuoi tue suo sua suoi sue nostro nostra nostri nostre vostro vostra questo questa questi
        queste quest quello quella quelli quelle quel ciò che chi cui quale quali come dove quando
        perché e ed o ma però se mentre quindi anche né essere sono sei è siamo siete era erano sarà
        sarebbe sia fu avere ho hai ha abbiamo avete hanno aveva avevano abbia non più già molto
        tutto tutta tutti tutte ogni altro altra altri altre qui
    """,
    "norwegian": """
        en ei et ein eit den det de dei denne dette disse desse jeg eg meg min mitt mine du deg din
        ditt dine han ham hans hun ho henne hennes vi oss vårt våre dere dem deres deira seg sin
        sitt sine man selv sjølv der her som hvem hva kva hvilken hvilket hvilke hvor hvordan
        hvorfor når og eller men at om hvis fordi da mens enn så både å av etter for fra frå før
        gjennom hos i med mellom mot over på til uten utan under ved inn ut opp ned er var være vere
        vært bli blir ble blitt vart ha har hadde hatt kan kunne skal skulle vil ville må måtte ikke
        ikkje også bare berre jo nå alle alt hver noen noe nokon noko ingen annen annet andre slik
    """,
    "portuguese": """
        o a os as um uma uns umas de do da dos das em no na nos nas num numa ao aos à às por pelo
        pela pelos pelas para com sem sob sobre entre até desde contra após eu me mim tu te ti você
        vocês ele ela eles elas nós vos se si lhe lhes lo la dele dela deles delas meu minha meus
        minhas teu tua seu sua seus suas nosso nossa nossos nossas este esta estes estas isto esse
        essa esses essas isso aquele aquela aquilo deste desta desse dessa neste nesta nesse nessa
        que quem qual quais cujo onde como quando porque e ou mas nem pois embora ser sou é somos
        são era eram foi foram será seria seja sido estar estou está estamos estão estava ter tenho
        tem temos têm tinha há havia não mais muito já também só todo toda todos todas tudo cada
        outro outra outros outras mesmo aqui
    """,
    "romanian": """
        un o unui unei unor niște al a ai ale cel cea cei cele eu mă mi m îmi mine tu te ți îți tine
        el ea îl îi i l lui ei noi ne voi vă v ele le lor se s își sine meu mea mei mele tău ta său
        sa săi sale nostru noastră noștri noastre acest această acești aceste acesta aceasta aceștia
        acestea acestui acestei acestor acel acea acela aceea asta care ce cine cui cât unde cum
        când și sau ori dar iar ci însă că să dacă deși deoarece fiindcă nici ca decât de din dintre
        dintr în într la cu pe pentru prin spre după până fără sub peste între despre către fi sunt
        ești este e suntem sunteți era erau fost fie am are avem ați au avea avut va vor ar nu n mai
        foarte doar deja tot toată toți toate fiecare alt altă alte aici acolo
    """,
    "russian": """
        я меня мне мной ты тебя тебе тобой он его него ему нему им ним нём нем она её ее неё нее ей
        ней оно мы нас нам нами вы вас вам вами они их них ими ними себя себе собой мой моя моё мое
        мои твой наш наша наше наши ваш ваша ваше ваши свой своя своё свое свои своего своей своих
        этот эта это эти этого этой этому этом этим эту этих тот та то те того той тому тех кто кого
        кому что чего чем чём какой какая какие который которая которое которые которого которой
        котором которых где куда когда как почему зачем здесь тут там так такой такие весь вся всё
        все всего всех сам и а но или либо да ни чтобы если хотя потому поэтому также тоже в во на с
        со к ко у о об от до из за по под над при про для без через между перед после около быть был
        была было были будет будут есть не нет бы ли же ведь вот уже ещё еще только даже очень
    """,
    "spanish": """
        el la los las lo un una unos unas al del a ante con contra de desde durante en entre hacia
        hasta para por según sin sobre tras yo me mí tú te ti él ella ello ellos ellas usted ustedes
        nosotros nosotras nos vosotros os se sí le les mi mis tu tus su sus nuestro nuestra nuestros
        nuestras este esta estos estas esto ese esa esos esas eso aquel aquella que qué quien quién
        quienes cual cuál cuales cuyo donde dónde como cómo cuando cuándo y e o u ni pero sino
        porque pues aunque si mientras ser soy eres es somos son era eran fue fueron será sería sea
        sido estar estoy está estamos están estaba estaban haber he has ha hemos han había habían
        hay haya no más muy ya también tan todo toda todos todas cada otro otra otros otras algo
        algún alguna algunos nada aquí allí
    """,
    "swedish": """
        en ett den det de denna detta dessa jag mig min mitt mina du dig din ditt dina han honom
        hans hon henne hennes dess vi oss vårt våra ni er ert era dem deras sig sin sitt sina man
        själv som vem vad vilken vilket vilka vars var hur varför när här där och samt eller men
        utan att om eftersom då medan än så både av efter för från före genom hos i inom med mellan
        mot på till under ur vid åt över in ut upp ner är vara varit bli blir blev blivit ha har
        hade haft kan kunde kunna ska skall skulle vill måste inte ej icke också även bara ju nu
        mycket alla allt varje någon något några ingen inget annan annat andra sådan
    """,
}
